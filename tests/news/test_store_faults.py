import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from newsdial.errors import Problem
from newsdial.news.ingest.refresh import read_files
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.store import RecoveringStore
from newsdial.news.stories import Feed, Query
from newsdial.news.subscriptions import Subscriptions
from tests.news.made_up import NOW, item, opened, rss, titles


@pytest.fixture
def feed(tmp_path):
    (path := tmp_path / "gull.xml").write_bytes(rss(item("Ferry returns")))
    return path


def store_of_a_run(home, feed):
    with opened(home, feed):
        (path,) = home.glob("runs/*.sqlite")
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return path


@pytest.mark.parametrize("intact", [0, 8192], ids=["from the start", "inside"])
def test_a_damaged_store_is_set_aside_and_the_news_goes_on(tmp_path, feed, intact):
    path = store_of_a_run(tmp_path, feed)
    damaged = path.read_bytes()[:intact].ljust(path.stat().st_size, b"x")
    path.unlink()
    path.write_bytes(damaged)
    with opened(tmp_path, feed) as newsroom:
        assert titles(newsroom) == ["Ferry returns"] and "damaged" in newsroom.notices.drain()[0]
    assert [aside.read_bytes() for aside in path.parent.glob("*damaged*.sqlite")] == [damaged]


def test_a_home_that_cannot_be_written_still_gives_news_from_the_web(tmp_path, site):
    (home := tmp_path / "not a folder").touch()
    with opened(home, site.put("/", rss(item("Ferry returns")))) as newsroom:
        newsroom.wait_for_refresh(60)
        assert titles(newsroom) == ["Ferry returns"] and "keep nothing" in newsroom.notices.drain()[0]
    with closing(Subscriptions(home, print)) as subscriptions, pytest.raises(Problem, match="cannot change"):
        subscriptions.drop_outlet("BBC")


def test_on_a_full_disk_the_news_carries_on_in_memory(tmp_path, feed):
    feed.write_bytes(rss(*(item(f"Tide table {number}") for number in range(300))))
    notices = []
    with closing(RecoveringStore(tmp_path / "news.sqlite", notices.append)) as stored:
        stored.store.db.execute("PRAGMA max_page_count = 1")
        stored.with_recovery(lambda store: read_files(store, [Feed(str(feed))], NOW))
        assert stored.store.db.execute("SELECT count(*) FROM stories").fetchone() == (300,)
    assert len(notices) == 1 and "disk is full" in notices[0]


def test_two_instances_keep_each_others_subscriptions(tmp_path):
    with closing(Subscriptions(tmp_path, print)) as one, closing(Subscriptions(tmp_path, print)) as other:
        one.add_outlet("ESPN")
        other.drop_outlet("BBC")
        assert one.outlets() == other.outlets() and "ESPN" in one.outlets() and "BBC" not in one.outlets()


def test_the_files_of_version_1_still_open(tmp_path):
    for name in ("news", "subscriptions"):
        with closing(sqlite3.connect(tmp_path / f"{name}.sqlite")) as db:
            db.executescript((Path(__file__).parent / "version-1" / f"{name}.sql").read_text(encoding="utf-8"))
    with opened(tmp_path) as newsroom:  # fetched at this very moment, so nothing is due
        (story,) = newsroom.edition.search(Query(topics=("ferry",))).stories
        assert newsroom.article(story) == ("The ferry sails at nine.",)
        assert newsroom.subscribed() == ("Gull Gazette",) and newsroom.notices.drain() == []


def test_a_worker_passes_on_results_and_faults_and_outlives_a_crash():
    with closing(WorkerProcess()) as worker:
        with pytest.raises(ValueError, match="must not be zero"):
            list(worker.run(range, 0, 1, 0))
        with pytest.raises(Problem, match="stopped"):
            list(worker.run(sys.exit))
        assert list(worker.run(range, 2)) == [0, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="looks in /proc")
def test_a_busy_worker_dies_with_its_parent(site):
    program = """
import os, time
from newsdial.news.ingest.worker_process import WorkerProcess
for pid in WorkerProcess().run(eval, "map(lambda step: step(), [__import__('os').getpid, __import__('signal').pause])"):
    print(pid, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        command_line = Path(f"/proc/{int(parent.stdout.readline())}/cmdline")
        parent.kill()
    assert any(
        site.closing.wait(0.02) or not command_line.exists() or not command_line.read_bytes() for _ in range(500)
    )
