ALTER TABLE ratings RENAME COLUMN occasion TO context;
ALTER TABLE tray RENAME COLUMN occasion TO context;
ALTER TABLE features RENAME COLUMN meaning TO embedding;
ALTER TABLE mails RENAME COLUMN place TO location;
ALTER TABLE mail_folders RENAME COLUMN place TO location;
