BEGIN TRANSACTION;
CREATE TABLE blobs (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
INSERT INTO "blobs" VALUES('9fc4c6bdc7e5374b75e38fa9e1097577399bb74f1ccc33b1712d53a26d02c09a',X'28B52FFD00008900006F6E650D0A74776F0D0A74687265650D0A');
INSERT INTO "blobs" VALUES('444e0fffbd825e9610ff5b199485707a0c895339ae80c15cc8a8aee41b106fda',X'28B52FFD00003100006E6F7465730A');
INSERT INTO "blobs" VALUES('01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee',X'28B52FFD00002100006F6C640A');
INSERT INTO "blobs" VALUES('dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558',X'28B52FFD00008900006F6E650D0A54574F0D0A74687265650D0A');
INSERT INTO "blobs" VALUES('7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c',X'28B52FFD00002100006E65770A');
INSERT INTO "blobs" VALUES('aea6eb9cc4e6ed563a39f1443ea3d026ef10bc76f9b416722f59f7faccdd0e27',X'28B52FFD00005900006E6F7465730A6D6F72650A');
CREATE TABLE commands (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT, chat TEXT, text TEXT, phase INTEGER, started INTEGER NOT NULL DEFAULT 0);
INSERT INTO "commands" VALUES(2,'XXSUA5R7O54E5PBB6FYA5QHVGM','z6i6lf5hpots','rm old.txt; sleep 5',0,1798229740727604496);
CREATE TABLE decided (
	decision INTEGER REFERENCES journal ON DELETE CASCADE, path TEXT, records TEXT NOT NULL,
	PRIMARY KEY (decision, path)
);
INSERT INTO "decided" VALUES(1798200239610003,'cart.txt','{"before":{"base":{"kind":1,"hash":"9fc4c6bdc7e5374b75e38fa9e1097577399bb74f1ccc33b1712d53a26d02c09a","size":17,"mode":420},"agent":{"kind":1,"hash":"dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558","size":17,"mode":420},"disk":{"kind":1,"hash":"dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558","size":17,"mode":420},"summary":{"path":"","status":"modified","kind":"text","hunks":1,"added":1,"removed":1,"version":""},"chats":["z6i6lf5hpots"],"last_entry":1798200239610002},"after":{"base":{"kind":1,"hash":"dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558","size":17,"mode":420},"agent":{"kind":1,"hash":"dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558","size":17,"mode":420},"disk":{"kind":1,"hash":"dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558","size":17,"mode":420}}}');
CREATE TABLE folders (path TEXT PRIMARY KEY, made INTEGER, mode INTEGER);
CREATE TABLE heads (top TEXT PRIMARY KEY, hash TEXT);
CREATE TABLE intents (id INTEGER PRIMARY KEY, path TEXT, temp TEXT, step TEXT NOT NULL);
CREATE TABLE journal (
	id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER DEFAULT (unixepoch()),
	author TEXT NOT NULL, chat TEXT NOT NULL, command INTEGER, path TEXT, entry TEXT
);
INSERT INTO "journal" VALUES(1798200239610001,1798229740,'checkpoint','z6i6lf5hpots',NULL,NULL,NULL);
INSERT INTO "journal" VALUES(1798200239610002,1798229740,'agent','z6i6lf5hpots',0,'cart.txt','{"author":"agent","chat":"z6i6lf5hpots","before":{"base":{"kind":1,"hash":"9fc4c6bdc7e5374b75e38fa9e1097577399bb74f1ccc33b1712d53a26d02c09a","size":17,"mode":420},"agent":{"kind":1,"hash":"9fc4c6bdc7e5374b75e38fa9e1097577399bb74f1ccc33b1712d53a26d02c09a","size":17,"mode":420},"disk":{"kind":1,"hash":"9fc4c6bdc7e5374b75e38fa9e1097577399bb74f1ccc33b1712d53a26d02c09a","size":17,"mode":420}},"after":{"kind":1,"hash":"dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558","size":17,"mode":420}}');
INSERT INTO "journal" VALUES(1798200239610003,1798229740,'accept','',NULL,NULL,NULL);
INSERT INTO "journal" VALUES(1798200239610004,1798229740,'checkpoint','z6i6lf5hpots',NULL,NULL,NULL);
INSERT INTO "journal" VALUES(1798200239610005,1798229740,'agent','z6i6lf5hpots',0,'new.txt','{"author":"agent","chat":"z6i6lf5hpots","before":{"base":{},"agent":{},"disk":{}},"after":{"kind":1,"hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","size":4,"mode":420}}');
INSERT INTO "journal" VALUES(1798200239610006,1798229740,'command','z6i6lf5hpots',1,'notes.txt','{"author":"command","chat":"z6i6lf5hpots","command":1,"before":{"base":{"kind":1,"hash":"444e0fffbd825e9610ff5b199485707a0c895339ae80c15cc8a8aee41b106fda","size":6,"mode":420},"agent":{"kind":1,"hash":"444e0fffbd825e9610ff5b199485707a0c895339ae80c15cc8a8aee41b106fda","size":6,"mode":420},"disk":{"kind":1,"hash":"444e0fffbd825e9610ff5b199485707a0c895339ae80c15cc8a8aee41b106fda","size":6,"mode":420}},"after":{"kind":1,"hash":"aea6eb9cc4e6ed563a39f1443ea3d026ef10bc76f9b416722f59f7faccdd0e27","size":11,"mode":420},"former_inode":10266296}');
INSERT INTO "journal" VALUES(1798200239610007,1798229740,'checkpoint','z6i6lf5hpots',NULL,NULL,NULL);
CREATE TABLE losses (path TEXT PRIMARY KEY, time INTEGER DEFAULT (unixepoch()));
CREATE TABLE notices (id INTEGER PRIMARY KEY, chat TEXT, decision INTEGER, path TEXT, text TEXT, heard INTEGER DEFAULT 0);
CREATE TABLE pending (path TEXT PRIMARY KEY, file TEXT NOT NULL);
INSERT INTO "pending" VALUES('new.txt','{"base":{},"agent":{"kind":1,"hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","size":4,"mode":420},"disk":{"kind":1,"hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","size":4,"mode":420},"summary":{"path":"","status":"added","kind":"text","hunks":1,"added":1,"removed":0,"version":""},"chats":["z6i6lf5hpots"],"last_entry":1798200239610005}');
INSERT INTO "pending" VALUES('notes.txt','{"base":{"kind":1,"hash":"444e0fffbd825e9610ff5b199485707a0c895339ae80c15cc8a8aee41b106fda","size":6,"mode":420},"agent":{"kind":1,"hash":"aea6eb9cc4e6ed563a39f1443ea3d026ef10bc76f9b416722f59f7faccdd0e27","size":11,"mode":420},"disk":{"kind":1,"hash":"aea6eb9cc4e6ed563a39f1443ea3d026ef10bc76f9b416722f59f7faccdd0e27","size":11,"mode":420},"summary":{"path":"","status":"modified","kind":"text","hunks":1,"added":1,"removed":0,"version":""},"chats":["z6i6lf5hpots"],"commands":["echo more \u003e\u003e notes.txt"],"last_entry":1798200239610006,"last_command":1}');
CREATE TABLE snapshot (
	path TEXT PRIMARY KEY, form INTEGER, scope INTEGER, stamp INTEGER, size INTEGER, shared INTEGER,
	kind INTEGER, hash TEXT, mode INTEGER, inode INTEGER, joined INTEGER, made_by INTEGER
) WITHOUT ROWID;
INSERT INTO "snapshot" VALUES('.',2,0,493,0,0,0,'',0,0,0,0);
INSERT INTO "snapshot" VALUES('cart.txt',1,0,8623029849743399669,17,0,1,'dca60fe3c6ac57aecd495a5cfb482a2214df890b792d8cb9ead6f0aef6502558',420,10266306,0,0);
INSERT INTO "snapshot" VALUES('new.txt',1,0,-3247894942758472055,4,0,1,'7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c',420,10266295,0,0);
INSERT INTO "snapshot" VALUES('notes.txt',1,0,-3935377841652207549,11,0,1,'aea6eb9cc4e6ed563a39f1443ea3d026ef10bc76f9b416722f59f7faccdd0e27',420,10266296,0,0);
INSERT INTO "snapshot" VALUES('old.txt',1,0,3159626197290256391,4,0,1,'01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee',420,10266298,0,0);
CREATE INDEX snapshot_unwatched ON snapshot (path) WHERE shared OR scope = 2;
CREATE INDEX snapshot_uncovered ON snapshot (form) WHERE form > 3;
CREATE INDEX journal_path ON journal (path);
CREATE INDEX journal_command ON journal (command);
CREATE INDEX journal_marks ON journal (author) WHERE path IS NULL;
CREATE INDEX notices_decision ON notices (decision, path);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('journal',1798200239610007);
INSERT INTO "sqlite_sequence" VALUES('commands',2);
COMMIT;
PRAGMA user_version = 2;
