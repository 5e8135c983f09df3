-- A news store as version 1 wrote it. Never edit this: add a migration instead.
CREATE TABLE feeds (
    number INTEGER PRIMARY KEY,
    address TEXT NOT NULL UNIQUE,
    outlet TEXT NOT NULL DEFAULT '',
    genre TEXT NOT NULL DEFAULT '',
    etag TEXT NOT NULL DEFAULT '',
    modified TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',
    moved TEXT NOT NULL DEFAULT '',
    tried REAL,
    fetched REAL,
    newest REAL,
    not_before REAL NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    fault TEXT NOT NULL DEFAULT ''
);
-- A row's words never change: a rewritten story gets a new, higher number under the same id.
CREATE TABLE stories (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    link TEXT NOT NULL,
    outlet TEXT NOT NULL,
    published REAL NOT NULL,
    dated INTEGER NOT NULL,
    categories TEXT NOT NULL DEFAULT '',
    audio TEXT NOT NULL DEFAULT ''
);
CREATE INDEX stories_by_age ON stories (published);
-- The position is NULL once the story has dropped off the feed.
CREATE TABLE listings (
    story TEXT NOT NULL,
    feed INTEGER NOT NULL,
    position INTEGER,
    PRIMARY KEY (story, feed)
) WITHOUT ROWID;
CREATE INDEX listings_by_feed ON listings (feed);
CREATE TABLE articles (story TEXT PRIMARY KEY, text TEXT NOT NULL);
-- Counts the changes that have been indexed, so that a reader can tell when another process has brought news.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);

-- Each column holds terms.terms() of its text. Tags are the publisher's categories and sections.
CREATE VIRTUAL TABLE story_terms USING fts5(title, summary, tags, tokenize = "ascii tokenchars '_'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(story_terms, row);
CREATE TABLE story_facts (
    number INTEGER PRIMARY KEY,
    genres TEXT NOT NULL,
    event INTEGER NOT NULL,  -- the number of its first report
    typical REAL NOT NULL DEFAULT 1,  -- 1 for the report that is most like the event's others
    grouped INTEGER  -- NULL while the story is new, 0 while its vector is, and then 1
);
CREATE TABLE story_vectors (number INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE word_vectors (term TEXT PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE names (kind TEXT NOT NULL, value TEXT NOT NULL, aliases TEXT NOT NULL, mentions INTEGER NOT NULL);
CREATE TRIGGER forget_story AFTER DELETE ON stories BEGIN
    DELETE FROM story_terms WHERE rowid = old.number;
    DELETE FROM story_facts WHERE number = old.number;
    DELETE FROM story_vectors WHERE number = old.number;
    -- Leaves work for the next update, so that the names in this story are forgotten too.
    UPDATE story_facts SET grouped = NULL WHERE number = (SELECT max(number) FROM story_facts);
END;
INSERT INTO feeds (number, address, outlet, genre, etag, modified, digest, moved, tried, fetched, newest, not_before, failures, fault) VALUES (1, 'http://127.0.0.1:9/rss', 'Gull Gazette', 'top', '', '', '', '', 1786629600.0, 1786629600.0, 1786626000.0, 0.0, 0, '');
INSERT INTO stories (number, id, title, summary, link, outlet, published, dated, categories, audio) VALUES (1, 'd99aaebe2cba8928', 'Ferry returns', 'It was away for repairs.', 'https://gazette.example/ferry-returns', 'Gull Gazette', 1786626000.0, 1, '', '');
INSERT INTO stories (number, id, title, summary, link, outlet, published, dated, categories, audio) VALUES (2, 'f9bd251a9e2e2185', 'Library shuts', '', 'https://gazette.example/library-shuts', 'Gull Gazette', 1786626000.0, 1, '', '');
INSERT INTO listings (story, feed, position) VALUES ('d99aaebe2cba8928', 1, 0);
INSERT INTO listings (story, feed, position) VALUES ('f9bd251a9e2e2185', 1, 1);
INSERT INTO articles (story, text) VALUES ('d99aaebe2cba8928', 'The ferry sails at nine.');
INSERT INTO story_terms (rowid, title, summary, tags) VALUES (1, 'ferri return', 'it was away for repair', 'top');
INSERT INTO story_terms (rowid, title, summary, tags) VALUES (2, 'librari shut', '', 'top');
INSERT INTO story_facts (number, genres, event, typical, grouped) VALUES (1, '', 1, 1.0, 1);
INSERT INTO story_facts (number, genres, event, typical, grouped) VALUES (2, '', 2, 1.0, 1);
PRAGMA user_version = 1;
