-- What the user did, short of a thumb. An item's strongest kind is the one that counts.
CREATE TABLE weak_evidence (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('star', 'open', 'pass')),
    at REAL NOT NULL,
    UNIQUE (item_id, kind)
);
INSERT INTO weak_evidence (item_id, kind, at) SELECT id, 'star', arrived FROM items WHERE starred;

CREATE TRIGGER star_is_evidence AFTER UPDATE OF starred ON items
WHEN new.starred != old.starred BEGIN
    DELETE FROM weak_evidence WHERE item_id = new.id AND kind = 'star';
    INSERT INTO weak_evidence (item_id, kind, at)
    SELECT new.id, 'star', (julianday('now') - 2440587.5) * 86400 WHERE new.starred;
END;

-- A learned interest has no phrase, and is known again by the liked items that it had.
CREATE TABLE interests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    phrase TEXT,
    liked INTEGER NOT NULL DEFAULT 1,
    name TEXT NOT NULL,
    custom_name TEXT,
    named_from INTEGER NOT NULL DEFAULT 0,  -- this many likes
    item_ids TEXT NOT NULL DEFAULT '[]',
    active INTEGER NOT NULL DEFAULT 1,
    level INTEGER NOT NULL DEFAULT 0,
    paused INTEGER NOT NULL DEFAULT 0,
    removed INTEGER NOT NULL DEFAULT 0
);

-- Derived. An item's embedding is in `features`, and is empty until ranking needs it.
CREATE TABLE encoder (name TEXT NOT NULL);
CREATE TABLE phrase_embeddings (phrase TEXT PRIMARY KEY, embedding BLOB NOT NULL);

-- The name and the liked items of the one interest that faded. Null for a wholesale change.
ALTER TABLE interest_changes ADD COLUMN faded_name TEXT;
ALTER TABLE interest_changes ADD COLUMN faded_items TEXT;
