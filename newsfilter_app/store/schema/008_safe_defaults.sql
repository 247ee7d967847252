ALTER TABLE mails ADD COLUMN list_address TEXT NOT NULL DEFAULT '';
ALTER TABLE mails ADD COLUMN is_relayed INTEGER NOT NULL DEFAULT 0;
-- It has been in the filing folder and a folder that the user reads at once, as labels allow.
ALTER TABLE mails ADD COLUMN was_in_both INTEGER NOT NULL DEFAULT 0;
-- Of its item, when that was dropped. It holds again if the message comes back.
ALTER TABLE mails ADD COLUMN was_read INTEGER NOT NULL DEFAULT 0;
UPDATE mails SET was_in_both = 1 WHERE location = 'read' AND id IN (
    SELECT mail_id FROM mail_copies JOIN mail_folders ON id = folder_id
    WHERE mail_folders.location = 'filed'
);

-- Whom the user has written to, and what lists ask for in order to leave them. Subjects are hashed.
CREATE TABLE sent_mail (
    address TEXT NOT NULL,
    subject INTEGER NOT NULL,
    account_id INTEGER NOT NULL REFERENCES mail_accounts,
    PRIMARY KEY (address, subject, account_id)
) WITHOUT ROWID;
CREATE TABLE unsubscribe_mail (
    address TEXT NOT NULL,
    subject INTEGER NOT NULL,
    account_id INTEGER NOT NULL REFERENCES mail_accounts,
    PRIMARY KEY (address, subject, account_id)
) WITHOUT ROWID;
-- A subject of -1 is not known, until the Sent folder has been read again.
INSERT INTO sent_mail SELECT address, -1, account_id FROM correspondents;
DELETE FROM mail_sent_folders;
DROP TABLE correspondents;
CREATE VIEW correspondents AS
SELECT address, account_id FROM sent_mail AS sent WHERE NOT EXISTS (
    SELECT 1 FROM unsubscribe_mail WHERE address = sent.address AND subject = sent.subject
);

-- The days on which each source was fetched, counted from 1970. Only these make an item older.
CREATE TABLE fetch_days (
    source_id INTEGER NOT NULL REFERENCES sources,
    day INTEGER NOT NULL,
    PRIMARY KEY (source_id, day)
) WITHOUT ROWID;
INSERT INTO fetch_days SELECT DISTINCT source_id, arrived / 86400 FROM items
WHERE source_id IN (SELECT id FROM sources WHERE account = 'feeds');

-- When a redirect last changed its address.
ALTER TABLE feeds ADD COLUMN moved INTEGER;
-- A 410 behind a redirect used to stop a feed too, so each stopped one gets another try.
UPDATE feeds SET gone = 0;

-- There is now a model for news and one for mail.
DROP TABLE trained;
CREATE TABLE trained (name TEXT PRIMARY KEY, digest BLOB NOT NULL, coefficients BLOB NOT NULL);
