-- The listener's store as version 1 wrote it. Never regenerate this file.
BEGIN TRANSACTION;
CREATE TABLE bookmark (only INTEGER PRIMARY KEY CHECK (only = 1), story TEXT NOT NULL, track TEXT NOT NULL);
INSERT INTO "bookmark" VALUES(1,'{"id": "a1", "title": "Harbour wall mended", "summary": "Masons have finished.", "link": "https://quay.example/wall", "outlet": "Quay Post", "published": "2026-08-13T14:00:00+00:00", "dated": true}','{"kind": "article", "lines": [["Masons have finished.", "paragraph", null], ["Boats are back.", "paragraph", null]], "cursor": 1, "seconds": 0.0}');
CREATE TABLE heard (id TEXT PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
INSERT INTO "heard" VALUES('a1',1786629600.0);
CREATE TABLE hints (name TEXT PRIMARY KEY, given INTEGER NOT NULL);
INSERT INTO "hints" VALUES('welcome',1);
CREATE TABLE saved (id TEXT UNIQUE NOT NULL, story TEXT NOT NULL, article TEXT NOT NULL);
INSERT INTO "saved" VALUES('a1','{"id": "a1", "title": "Harbour wall mended", "summary": "Masons have finished.", "link": "https://quay.example/wall", "outlet": "Quay Post", "published": "2026-08-13T14:00:00+00:00", "dated": true}','Masons have finished.
Boats are back.');
CREATE TABLE topics (list TEXT NOT NULL, topic TEXT NOT NULL, UNIQUE (list, topic));
INSERT INTO "topics" VALUES('followed','Peru');
INSERT INTO "topics" VALUES('muted','sport');
COMMIT;
PRAGMA user_version = 1;
