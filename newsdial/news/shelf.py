"""What becomes of a news store that fails in use."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from newsdial.database import is_damage, open_store, replace_damaged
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
        if is_damage(error):
            self.close()
            self.store = NewsStore(replace_damaged(self._path, MIGRATIONS, self._notify))
        else:
            self._notify(f"I cannot store the news: {error}. I will carry on, but it will not be kept for next time.")
            with closing(self.store):
                self.store = self.store.in_memory()


def subscribed_store(home: Path) -> Path:
    return home / "news.sqlite"
