"""The listener's feeds. They have a file of their own, so that damage to the stored news cannot lose them."""

import sqlite3
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from newsdial.database import open_store
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.news.catalogue import catalogue
from newsdial.news.stories import Feed

# Rows are never deleted, so an empty table means a first run. A feed 'dropped' with its outlet comes back with it.
MIGRATIONS = (
    """CREATE TABLE subscriptions (
        address TEXT NOT NULL UNIQUE,
        outlet TEXT NOT NULL,
        genre TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('on', 'dropped', 'removed'))
    )""",
)


class Subscriptions:
    """Safe on several threads. Each call goes to the file, so two instances agree."""

    def __init__(self, home: Path, notify: Callable[[str], None]) -> None:
        self._path = home / "subscriptions.sqlite"
        self._db = open_store(self._path, MIGRATIONS, notify)
        self._lock = threading.Lock()

    def close(self) -> None:
        self._db.close()

    def feeds(self) -> tuple[Feed, ...]:
        return tuple(feed for feed, state in self._rows() if state == "on")

    def outlets(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(feed.outlet for feed in self.feeds()))

    def add(self, feeds: Iterable[Feed]) -> None:
        self._set(feeds, "on")

    def remove(self, feeds: Iterable[Feed]) -> None:
        self._set(feeds, "removed")

    def add_outlet(self, outlet: str) -> None:
        dropped = [feed for feed, state in self._rows() if feed.outlet == outlet and state == "dropped"]
        if not dropped and outlet not in catalogue():
            raise Problem(phrase("sources.not_in_catalogue", outlet=outlet))
        self.add(dropped or catalogue()[outlet].feeds)

    def drop_outlet(self, outlet: str) -> None:
        self._set([feed for feed in self.feeds() if feed.outlet == outlet], "dropped")

    def _rows(self) -> list[tuple[Feed, str]]:
        try:
            with self._lock:
                rows = self._db.execute(
                    "SELECT address, outlet, genre, state FROM subscriptions ORDER BY rowid"
                ).fetchall()
        except sqlite3.Error as error:
            raise Problem(phrase("sources.unreadable", path=self._path, cause=error)) from error
        return [(Feed(*row[:3]), row[3]) for row in rows] or [(feed, "on") for feed in _defaults()]

    def _set(self, feeds: Iterable[Feed], state: str) -> None:
        rows = [(feed.address, feed.outlet, feed.genre, state) for feed in feeds]
        try:
            with self._lock, self._db:
                if not self._db.execute("PRAGMA database_list").fetchall()[0][2]:
                    raise sqlite3.OperationalError(phrase("database.read_only"))
                self._db.execute("BEGIN IMMEDIATE")
                if not self._db.execute("SELECT 1 FROM subscriptions").fetchall():
                    rows = [(feed.address, feed.outlet, feed.genre, "on") for feed in _defaults()] + rows
                self._db.executemany(
                    """INSERT INTO subscriptions VALUES (?, ?, ?, ?)
                       ON CONFLICT (address) DO UPDATE
                       SET outlet = excluded.outlet, genre = excluded.genre, state = excluded.state""",
                    rows,
                )
        except sqlite3.Error as error:
            raise Problem(phrase("sources.unwritable", name=self._path.name, cause=error)) from error


def _defaults() -> list[Feed]:
    return [feed for outlet in catalogue().values() if outlet.default for feed in outlet.feeds]
