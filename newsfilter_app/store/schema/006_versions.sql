-- What arrived, compressed. `contents` holds what is derived from the version on show.
CREATE TABLE versions (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    number INTEGER NOT NULL DEFAULT 1,
    is_full_text INTEGER NOT NULL DEFAULT 0,
    -- A kept version stays when a newer one comes.
    kept INTEGER NOT NULL DEFAULT 0,
    title TEXT NOT NULL,
    markup BLOB NOT NULL,
    UNIQUE (item_id, number)
);
INSERT INTO versions (item_id, is_full_text, kept, title, markup)
SELECT item_id, is_full_text, starred OR id IN (SELECT item_id FROM ratings), title, pack_html(html)
FROM contents JOIN items ON id = item_id;

-- Full text used to replace the feed's own. If the feed still lists it, it comes back as an edit.
UPDATE posts SET whole = 0, digest = 0
WHERE item_id IN (SELECT item_id FROM versions WHERE is_full_text);

ALTER TABLE contents DROP COLUMN html;
ALTER TABLE contents DROP COLUMN is_full_text;
ALTER TABLE contents ADD COLUMN version INTEGER NOT NULL DEFAULT 1;

CREATE TRIGGER keep_rated_version AFTER INSERT ON ratings WHEN new.verdict IS NOT NULL BEGIN
    UPDATE versions SET kept = 1
    WHERE (item_id, number) = (SELECT item_id, version FROM contents WHERE item_id = new.item_id);
END;
CREATE TRIGGER keep_starred_version AFTER UPDATE OF starred ON items WHEN new.starred BEGIN
    UPDATE versions SET kept = 1
    WHERE (item_id, number) = (SELECT item_id, version FROM contents WHERE item_id = new.id);
END;
