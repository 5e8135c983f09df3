import sqlite3
from contextlib import closing

import pytest

from newsdial.database import open_store

FIRST = "CREATE TABLE notes (text TEXT)"
SECOND = "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"


def written(path, migrations, notes=1):
    with closing(open_store(path, migrations, pytest.fail)) as store, store:
        store.executemany("INSERT INTO notes (text) VALUES (?)", [("kept" * 100,)] * notes)
    return path


def test_an_older_store_is_migrated_with_its_contents(tmp_path):
    with closing(open_store(written(tmp_path / "s.sqlite", [FIRST]), [FIRST, SECOND], pytest.fail)) as store:
        assert store.execute("SELECT length(text), stars FROM notes").fetchall() == [(400, 3)]


def test_a_store_from_a_newer_version_is_left_untouched(tmp_path):
    path, notices = written(tmp_path / "s.sqlite", [FIRST, SECOND]), []
    before = path.read_bytes()
    with closing(open_store(path, [FIRST], notices.append)) as store, store:
        store.execute("INSERT INTO notes VALUES ('only in memory')")
    assert "newer newsdial" in notices[0]
    assert path.read_bytes() == before


@pytest.mark.parametrize("offset", [0, 3 * 4096])
def test_a_damaged_store_is_set_aside_and_never_overwritten(tmp_path, offset):
    path, notices = written(tmp_path / "s.sqlite", [FIRST], notes=100), []
    damaged = path.read_bytes()[:offset] + b"\xff" * 4096 + path.read_bytes()[offset + 4096 :]
    path.write_bytes(damaged)
    with closing(open_store(path, [FIRST], notices.append)) as store:
        assert store.execute("SELECT * FROM notes").fetchall() == []
    (aside,) = tmp_path.glob("s-damaged-*.sqlite")
    assert aside.read_bytes() == damaged
    assert aside.name in notices[0]


def test_a_failed_migration_changes_nothing(tmp_path):
    path, notices = written(tmp_path / "s.sqlite", [FIRST]), []
    with pytest.raises(sqlite3.OperationalError):
        open_store(path, [FIRST, "DELETE FROM notes; SELECT * FROM nowhere"], notices.append)
    with closing(open_store(path, [FIRST], pytest.fail)) as store:
        assert store.execute("SELECT count(*) FROM notes").fetchone() == (1,)


def test_a_home_that_cannot_be_made_still_gives_a_store(tmp_path):
    (tmp_path / "home").write_text("a file in the way")
    notices = []
    with closing(open_store(tmp_path / "home" / "s.sqlite", [FIRST], notices.append)) as store:
        assert store.execute("SELECT * FROM notes").fetchall() == []
    assert "cannot use my file s.sqlite" in notices[0]


def test_a_store_that_cannot_be_written_still_gives_what_it_holds(tmp_path):
    path, notices = written(tmp_path / "my 100% news?.sqlite", [FIRST]), []
    before = path.read_bytes()
    path.with_name(path.name + "-wal").mkdir()  # unlike permissions, this stops root too
    with closing(open_store(path, [FIRST, SECOND], notices.append)) as store:
        assert store.execute("SELECT length(text), stars FROM notes").fetchall() == [(400, 3)]
    assert "keep nothing" in notices[0]
    assert path.read_bytes() == before
