"""Derives, at refresh time, everything that would be too slow to work out while someone waits."""

import re
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from urllib.parse import urlsplit

from newsdial.encoder import SentenceEncoder, load_encoder
from newsdial.news.entities.linking import find_names
from newsdial.news.events.clustering import regroup
from newsdial.news.events.reports import Reports
from newsdial.news.search.embeddings import packed
from newsdial.news.search.genres import genres_by_meaning, genres_by_words
from newsdial.news.search.story_index import WINDOW
from newsdial.news.search.terms import FUNCTION_TERMS, is_common, term, terms, tokens
from newsdial.news.stories import OnProgress, unwatched

SCHEMA = """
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
END
"""
STORYLINES = """
ALTER TABLE story_facts ADD COLUMN storyline INTEGER NOT NULL DEFAULT 0;  -- the number of its first report
ALTER TABLE story_facts ADD COLUMN plainness REAL NOT NULL DEFAULT 0.5;
ALTER TABLE story_facts ADD COLUMN importance REAL NOT NULL DEFAULT 1.5;
ALTER TABLE story_facts ADD COLUMN overtaken INTEGER NOT NULL DEFAULT 0;  -- another report has a higher toll
UPDATE story_facts SET storyline = event, grouped = NULL
"""

_BATCH = 250  # stories a transaction, so that another instance never waits long
_ENCODERS = 2  # threads
_GROUPED_BY_WORDS = 3000  # more new stories than this are searchable first, and grouped once they have vectors
_NAMED_STORIES = 2000  # today's names come from this many of the newest stories
_NUMBERED_PAGE = re.compile(r"([a-z]+(?:-[a-z]+){0,2})-\d{6,}")
_COUNTRY_FEEDS = {"uk": "UK", "us": "US"}

_UNINDEXED = """
SELECT number, title, summary, link, categories,
    (SELECT group_concat(genre, ' ') FROM listings JOIN feeds ON feeds.number = feed WHERE story = id)
FROM stories WHERE number > (SELECT coalesce(max(number), 0) FROM story_facts) ORDER BY number LIMIT ?
"""
_INDEXED = "SELECT (SELECT count(*) FROM story_facts), count(*) FROM stories"
_EMBEDDED = "SELECT count(vector), count(*) FROM stories LEFT JOIN story_vectors USING (number) WHERE published > ?"
_UNEMBEDDED = """
SELECT number, title, summary, genres FROM stories JOIN story_facts USING (number)
WHERE published > ? AND number NOT IN (SELECT number FROM story_vectors) ORDER BY published DESC LIMIT ?
"""


def update(db: sqlite3.Connection, now: datetime, meaning: bool, progress: OnProgress = unwatched) -> None:
    """Catches up with the stories table. Killed at any point, it carries on from there the next time."""
    since = (now - WINDOW).timestamp()
    while rows := db.execute(_UNINDEXED, (_BATCH,)).fetchall():
        with _writing(db):
            for row in rows:
                _index_words(db, *row)
        progress("words", *db.execute(_INDEXED).fetchone())
    if db.execute("SELECT 1 FROM story_facts WHERE grouped IS NULL").fetchone():
        _store_names(db, since)
    while meaning and (rows := db.execute(_UNEMBEDDED, (since, _BATCH)).fetchall()) and (model := load_encoder()):
        _index_meanings(db, model, rows)
        progress("meaning", *db.execute(_EMBEDDED, (since,)).fetchone())
    (waiting,) = db.execute("SELECT count(*) FROM story_facts WHERE grouped IS NOT 1").fetchone()
    if waiting and (meaning or waiting <= _GROUPED_BY_WORDS):
        progress("events", 0, waiting)
        _store_events(db)


@contextmanager
def _writing(db: sqlite3.Connection) -> Iterator[None]:
    with db:
        if not db.in_transaction:
            db.execute("BEGIN IMMEDIATE")
        yield


def _index_words(
    db: sqlite3.Connection, number: int, title: str, summary: str, link: str, categories: str, feeds: str | None
) -> None:
    sections = [*(feeds or "").split(), *_sections(link)]
    label = title.replace("|", ":").partition(":")[0] if ":" in title or "|" in title else ""  # as in "Editorial: ..."
    tags = [*categories.splitlines(), *(_COUNTRY_FEEDS.get(section, section) for section in sections)]
    title_terms, summary_terms = terms(title), terms(summary)
    genres = genres_by_words(title_terms, summary_terms, sections, categories.splitlines(), label)
    # Another instance may have indexed or deleted the story since it was read.
    fact = """INSERT OR IGNORE INTO story_facts (number, event, storyline, genres)
              SELECT number, number, number, ? FROM stories WHERE number = ?"""
    if db.execute(fact, (" ".join(sorted(genres)), number)).rowcount:
        columns = map(" ".join, (title_terms, summary_terms, terms(" and ".join(tags))))
        db.execute("INSERT INTO story_terms (rowid, title, summary, tags) VALUES (?, ?, ?, ?)", (number, *columns))


def _sections(link: str) -> list[str]:
    """A link often names its section, as in /world/europe/ or /news/health-12345."""
    _, *folders, page = f"/{urlsplit(link).path.lower().removeprefix('/')}".split("/")
    if numbered := _NUMBERED_PAGE.fullmatch(page):
        folders += numbered[1].split("-")
    return [folder.removesuffix("-news") for folder in folders if folder.replace("-", "").isalpha()][:3]


def _index_meanings(db: sqlite3.Connection, model: SentenceEncoder, rows: list[tuple[int, str, str, str]]) -> None:
    texts = [f"{title}. {summary}" for _, title, summary, _ in rows]
    new_words = _new_words(db, texts)
    with ThreadPoolExecutor(_ENCODERS) as pool:
        vectors = list(pool.map(model.vector, texts))
        word_vectors = list(zip(new_words, map(packed, pool.map(model.vector, new_words.values())), strict=True))
    with _writing(db):
        db.executemany("INSERT OR IGNORE INTO word_vectors VALUES (?, ?)", word_vectors)
        for (number, _, _, by_words), vector in zip(rows, vectors, strict=True):
            genres = " ".join(sorted(genres_by_meaning(model, vector, set(by_words.split()))))
            if db.execute("UPDATE story_facts SET genres = ?, grouped = 0 WHERE number = ?", (genres, number)).rowcount:
                db.execute("INSERT OR REPLACE INTO story_vectors VALUES (?, ?)", (number, packed(vector)))


def _new_words(db: sqlite3.Connection, texts: list[str]) -> dict[str, str]:
    """The shortest spelling of each term that has no vector. Names get none: they stand in for nothing."""
    known = FUNCTION_TERMS | {stem for (stem,) in db.execute("SELECT term FROM word_vectors")}
    found = {token for text in texts for token in tokens(text) if len(token) > 2}
    plain = sorted((token for token in found if is_common(token) or token.isupper()), key=lambda t: (-len(t), t))
    return {term(token): token for token in plain if term(token) not in known}


def _store_names(db: sqlite3.Connection, since: float) -> None:
    newest = "SELECT title, summary FROM stories WHERE published > ? ORDER BY published DESC LIMIT ?"
    names = find_names(db.execute(newest, (since, _NAMED_STORIES)).fetchall())
    rows = [(name.kind, name.value, "\n".join(name.aliases), name.mentions) for name in names]
    with _writing(db):
        db.execute("DELETE FROM word_vectors WHERE term NOT IN (SELECT term FROM vocabulary)")
        db.execute("DELETE FROM names")
        db.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", rows)


def _store_events(db: sqlite3.Connection) -> None:
    reports = Reports(db)
    places = [(*place, reports.numbers[row]) for row, place in regroup(reports)]
    appraisals = [(*reports.appraisals[row], reports.numbers[row]) for row in reports.waiting]
    with _writing(db):
        db.executemany(
            "UPDATE story_facts SET event = ?, storyline = ?, typical = ?, overtaken = ? WHERE number = ?", places
        )
        db.executemany("UPDATE story_facts SET plainness = ?, importance = ?, grouped = 1 WHERE number = ?", appraisals)
