package ledger

// CommandStarts is the migration that keeps when each command began.
const CommandStarts = `ALTER TABLE commands ADD COLUMN started INTEGER NOT NULL DEFAULT 0`

// Authorship is the migration that keeps the evidence of who made each change.
const Authorship = `
ALTER TABLE commands ADD COLUMN evidence INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commands ADD COLUMN boot TEXT NOT NULL DEFAULT '';
ALTER TABLE commands ADD COLUMN crowded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE losses ADD COLUMN command INTEGER NOT NULL DEFAULT 0;
CREATE TABLE used_copies (command INTEGER REFERENCES commands ON DELETE CASCADE, name TEXT, PRIMARY KEY (command, name)) WITHOUT ROWID;
CREATE TABLE superseded (id INTEGER PRIMARY KEY, time INTEGER DEFAULT (unixepoch()), path TEXT NOT NULL, file TEXT NOT NULL);
CREATE INDEX superseded_path ON superseded (path);
CREATE TABLE folder_moves (
	id INTEGER PRIMARY KEY, time INTEGER DEFAULT (unixepoch()), command INTEGER, source TEXT, target TEXT,
	decision INTEGER NOT NULL DEFAULT 0, entries TEXT NOT NULL DEFAULT '', UNIQUE (command, source, target)
);
CREATE INDEX pending_moved ON pending (file ->> 'moved_from') WHERE file ->> 'moved_from' IS NOT NULL`
