"""The one exception that is meant for the listener, and how any other is put into words."""

import sqlite3
import threading
import traceback
from datetime import datetime

import platformdirs

from newsdial.language import phrase
from newsdial.text import printable

_LARGEST_LOG = 1_000_000  # bytes


class Problem(Exception):
    """An ordinary fault. Its message names the cause and the remedy, in words fit to be spoken."""


def explained(error: BaseException) -> str:
    if isinstance(error, Problem):
        return "\n".join(map(printable, str(error).splitlines()))
    if isinstance(error, ModuleNotFoundError):
        cause = phrase("unforeseen.module", name=error.name)
    elif isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, sqlite3.OperationalError):
        cause = str(error)
    else:
        cause = phrase("unforeseen.bug")
    return printable(phrase("unforeseen.opening", cause=cause, details=_logged(error)))


def _logged(error: BaseException) -> str:
    log = platformdirs.user_log_path("newsdial", appauthor=False) / "faults.log"
    try:
        log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        full = log.exists() and log.stat().st_size > _LARGEST_LOG
        with log.open("w" if full else "a", encoding="utf-8", errors="backslashreplace") as file:
            print(datetime.now().astimezone().isoformat(timespec="seconds"), file=file)
            traceback.print_exception(error, file=file)
    except OSError:
        return phrase("unforeseen.unlogged", error=repr(error))
    return phrase("unforeseen.logged", log=log)


class Notices:
    """Faults waiting to be spoken. Each is given out once in a run. Safe on several threads."""

    def __init__(self) -> None:
        self._spoken: dict[str, bool] = {}
        self._lock = threading.Lock()

    def add(self, notice: str) -> None:
        with self._lock:
            self._spoken.setdefault(notice, False)

    def drain(self) -> list[str]:
        with self._lock:
            waiting = [notice for notice, spoken in self._spoken.items() if not spoken]
            self._spoken = dict.fromkeys(self._spoken, True)
        return waiting
