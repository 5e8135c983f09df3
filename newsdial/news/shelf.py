"""What becomes of a news store that fails in use."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from newsdial.database import _DAMAGE, _set_aside, open_store
from newsdial.news.schema import MIGRATIONS
from newsdial.news.store import NewsStore

Result = TypeVar("Result")


class Shelf:
    """Holds a store that works: the file if possible, a new file after damage, or else memory."""

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self._path, self._notify = path, notify
        self.store = NewsStore(open_store(path, MIGRATIONS, notify))

    def close(self) -> None:
        self.store.close()

    def mending(self, work: Callable[[NewsStore], Result]) -> Result:
        """If the store fails under the work, it is done again on the next best."""
        try:
            return work(self.store)
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            self._replace(error)
        return work(self.store)

    def _replace(self, error: sqlite3.DatabaseError) -> None:
        if error.sqlite_errorcode & 0xFF in _DAMAGE:
            self.close()
            self._notify(f"My stored news was damaged. I have kept it as {_set_aside(self._path).name}.")
            self.store = NewsStore(open_store(self._path, MIGRATIONS, self._notify))
        else:
            self._notify(f"I cannot store the news: {error}. I will carry on, but it will not be kept for next time.")
            with closing(self.store):
                self.store = self.store.in_memory()


def subscribed_store(home: Path) -> Path:
    return home / "news.sqlite"
