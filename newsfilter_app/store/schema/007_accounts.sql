-- What every kind of account has. A kind keeps its own settings in tables of its own.
CREATE TABLE accounts (
    key TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    has_server INTEGER NOT NULL,
    holds_feeds INTEGER NOT NULL,
    writes_back INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    needs_sign_in INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    syncs INTEGER NOT NULL DEFAULT 0,
    synced INTEGER,
    due INTEGER
);
INSERT INTO accounts (key, title, has_server, holds_feeds)
VALUES ('feeds', 'Feeds', 0, 1), ('demo', 'Demo', 0, 1);
INSERT INTO accounts (key, title, has_server, holds_feeds, writes_back, error, needs_sign_in)
SELECT 'imap:' || id, iif(user LIKE '%@%', user, user || '@' || host), 1, 0, write_back, error,
    password_refused
FROM mail_accounts WHERE NOT removed;
ALTER TABLE mail_accounts DROP COLUMN write_back;
ALTER TABLE mail_accounts DROP COLUMN error;
ALTER TABLE mail_accounts DROP COLUMN password_refused;
ALTER TABLE mail_accounts DROP COLUMN failures;
ALTER TABLE mail_accounts DROP COLUMN due_at;

-- A story is the copies of one text, and a thread is a conversation. Either makes one row.
DROP VIEW covering_ratings;
ALTER TABLE ratings ADD COLUMN newest_item INTEGER;  -- that had arrived when it was given
UPDATE ratings SET newest_item = (
    SELECT max(id) FROM items WHERE arrived <= rated_at
        AND story_id = (SELECT story_id FROM items WHERE id = ratings.item_id)
);
ALTER TABLE items ADD COLUMN thread_id INTEGER;
ALTER TABLE items ADD COLUMN form INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN authentication INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN warnings TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN group_id INTEGER AS (ifnull(-thread_id, story_id));
UPDATE items SET form = iif(address LIKE '%/%', 1, 2), authentication = 3
FROM sources WHERE sources.id = source_id AND kind = 'mail';
UPDATE items SET thread_id = story_id
WHERE form AND story_id IN (SELECT story_id FROM items WHERE form GROUP BY 1 HAVING count(*) > 1);
UPDATE items SET story_id = id WHERE form;
DROP INDEX items_by_story;
CREATE INDEX items_by_group ON items (group_id);
CREATE INDEX mail_by_sender ON items (sender, authentication, published) WHERE form;

-- A rating covers every copy of its story, but of a thread only the messages that had arrived.
CREATE VIEW covering_ratings AS
SELECT covered.id AS item_id, rating.id AS rating_id, rating.item_id AS rated_item_id, verdict
FROM standing_ratings AS rating
JOIN items AS rated ON rated.id = rating.item_id
JOIN items AS covered ON covered.group_id = rated.group_id
WHERE covered.id = rated.id OR covered.thread_id IS NULL OR covered.id <= rating.newest_item;

ALTER TABLE sources RENAME COLUMN kind TO account;
UPDATE sources SET account = 'feeds' WHERE account = 'feed';
UPDATE sources SET account = 'imap:' || account_id FROM mail_sources WHERE source_id = sources.id;
DROP TABLE mail_sources;

-- The changes made here that a server has yet to hear of.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account TEXT NOT NULL,
    change TEXT NOT NULL CHECK (change IN ('read', 'starred', 'move')),
    item_id INTEGER REFERENCES items ON DELETE CASCADE,  -- for a mark, whose value the item has
    move_id INTEGER UNIQUE REFERENCES mail_moves ON DELETE CASCADE,
    UNIQUE (item_id, change)
);
INSERT INTO outbox (account, change, item_id)
SELECT 'imap:' || account_id, 'read', item_id FROM mails JOIN items ON items.id = item_id
WHERE read != seen
UNION ALL
SELECT 'imap:' || account_id, 'starred', item_id FROM mails JOIN items ON items.id = item_id
WHERE starred != flagged;
CREATE TRIGGER move_queued AFTER INSERT ON mail_moves BEGIN
    INSERT INTO outbox (account, change, move_id)
    SELECT 'imap:' || account_id, 'move', new.id FROM mails WHERE id = new.mail_id;
END;
CREATE TRIGGER move_changed_state AFTER UPDATE OF state ON mail_moves BEGIN
    DELETE FROM outbox WHERE move_id = new.id AND new.state NOT IN ('queued', 'sent');
    INSERT OR IGNORE INTO outbox (account, change, move_id)
    SELECT 'imap:' || account_id, 'move', new.id FROM mails
    WHERE id = new.mail_id AND new.state IN ('queued', 'sent');
END;
UPDATE mail_moves SET state = state WHERE state IN ('queued', 'sent');
