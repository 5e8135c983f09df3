"""The tables of the news store. Times are seconds since 1970."""

from newsdial.news.edition import indexing

_TABLES = """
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
"""

MIGRATIONS = (_TABLES + indexing.SCHEMA,)
