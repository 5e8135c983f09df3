"""Opening a SQLite store safely: its format version, migrations, and damage."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import make_private
from newsdial.language import phrase

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class _DamagedError(sqlite3.DatabaseError):
    pass


def open_store(path: Path, migrations: Sequence[str], notify: Callable[[str], None]) -> sqlite3.Connection:
    """Opens a store, bringing it up to date. `migrations[n]` is the script that makes version n + 1.

    A damaged store is set aside. One that cannot be written is left as it is, and a copy in memory serves instead.
    """
    try:
        make_private(path.parent)
        if path.is_file() and not path.stat().st_size:  # SQLite would take it for a new store
            notify(phrase("database.emptied", name=path.name))
        return _open(path, migrations)
    except (OSError, sqlite3.Error, Problem) as error:
        if is_damage(error):
            return replace_damaged(path, migrations, notify)
        return _in_memory(path, error, migrations, notify)


def is_damage(error: Exception) -> bool:
    return isinstance(error, _DamagedError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def replace_damaged(path: Path, migrations: Sequence[str], notify: Callable[[str], None]) -> sqlite3.Connection:
    try:
        notify(phrase("database.damaged", name=path.name, kept=_set_aside(path).name))
        return _open(path, migrations)
    except (OSError, sqlite3.Error, Problem) as error:
        return _in_memory(path, error, migrations, notify)


def _in_memory(
    path: Path, error: Exception, migrations: Sequence[str], notify: Callable[[str], None]
) -> sqlite3.Connection:
    cause = error.strerror if isinstance(error, OSError) else error
    notify(phrase("database.unusable", name=path.name, cause=cause))
    try:
        # Immutable, since even reading a store in WAL mode would otherwise write beside it.
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)) as original:
            original.backup(copy := _connect(":memory:"))
        return _up_to_date(copy, migrations)
    except sqlite3.Error, Problem:
        return _up_to_date(_connect(":memory:"), migrations)


def is_lasting(store: sqlite3.Connection) -> bool:
    return bool(store.execute("SELECT file FROM pragma_database_list").fetchone()[0])


def erase_deleted(store: sqlite3.Connection) -> None:
    """Deleted rows are overwritten in the store, but stay in its write-ahead log until this."""
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def _open(path: Path, migrations: Sequence[str]) -> sqlite3.Connection:
    store = _connect(path)
    with suppress(OSError):  # some file systems have no modes
        path.chmod(path.stat().st_mode & 0o700)
    return _up_to_date(store, migrations)


def _connect(path: Path | str) -> sqlite3.Connection:
    # Two threads that share a cached statement garble it.
    return sqlite3.connect(path, timeout=10, check_same_thread=False, cached_statements=0)


def _up_to_date(store: sqlite3.Connection, migrations: Sequence[str]) -> sqlite3.Connection:
    try:
        if _version(store) > len(migrations):
            raise Problem(phrase("database.too_new"))
        if store.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise _DamagedError
        store.execute("PRAGMA journal_mode = WAL")
        store.execute("PRAGMA secure_delete = ON")
        while (version := _version(store)) < len(migrations):
            _migrate(store, migrations[version], version)
    except BaseException:
        store.close()
        raise
    return store


def _migrate(store: sqlite3.Connection, script: str, version: int) -> None:
    try:
        store.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {version + 1}; COMMIT")
    except sqlite3.OperationalError:
        store.rollback()
        if _version(store) == version:  # otherwise another instance got there first
            raise


def _version(store: sqlite3.Connection) -> int:
    return int(store.execute("PRAGMA user_version").fetchone()[0])


def _set_aside(path: Path) -> Path:
    aside = path.with_name(f"{path.stem}-damaged-{time.time_ns()}{path.suffix}")
    for part in ("", "-wal", "-shm"):
        if (file := Path(f"{path}{part}")).exists():
            file.rename(f"{aside}{part}")
    return aside
