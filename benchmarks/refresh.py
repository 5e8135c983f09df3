"""Refreshing from loopback: how soon news is searchable, what no change costs, and whether it levels off."""

import argparse
import gc
import os
import random
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.loopback import Page, Site, serving
from benchmarks.synthetic_news import NOW, write_feeds
from newsdial.news.ingest.scheduler import feed_health, refresh_now
from newsdial.news.newsroom import Newsroom
from newsdial.news.stories import Feed, Query
from newsdial.news.subscriptions import Subscriptions

FEEDS, ITEMS = 50, 2000
STORIES_A_DAY = 1000


def publish(site: Site, folder: Path, stories: int, now: datetime, seed: int = 0, etags: bool = False) -> list[Feed]:
    feeds = []
    for path in write_feeds(folder / "site", stories, FEEDS, now, seed):
        body = path.read_bytes().replace(b"</link>", f"/{seed}</link>".encode())
        feeds.append(
            Feed(site.put(f"/{path.name}", Page(body, headers={"ETag": f'"{seed}"'} if etags else {})), path.stem)
        )
    return feeds


def subscribed_refresh(home: Path, feeds: list[Feed]) -> list[str]:
    """The command that refreshes a home with only these feeds."""
    with closing(Subscriptions(home, print)) as subscriptions:
        subscriptions.remove(subscriptions.feeds())
        subscriptions.add(feeds)
    return [sys.executable, "-m", "newsdial", "feeds", "refresh", "--home", str(home)]


def first_refresh(site: Site, home: Path) -> None:
    """Also how long the main thread, which would be replying, is ever held up meanwhile."""
    addresses = [feed.address for feed in publish(site, home, ITEMS, NOW)]
    began, stall = time.perf_counter(), 0.0
    with Newsroom.open(home, addresses, False, lambda: NOW) as newsroom:
        waiter = threading.Thread(target=newsroom.wait_for_refresh, args=(60,))
        waiter.start()
        while waiter.is_alive():
            asleep = time.perf_counter()
            time.sleep(0.005)
            stall = max(stall, time.perf_counter() - asleep - 0.005)
        assert newsroom.edition.search(Query(topics=("earthquake",))).stories and not newsroom.notices.drain()
        print(f"| {FEEDS} feeds and {ITEMS} items searchable by words | {time.perf_counter() - began:.2f} s |")
        print(f"| Longest stall of the main thread meanwhile | {stall * 1000:.0f} ms |")


def large_refresh(site: Site, home: Path, items: int) -> None:
    """The whole of `newsdial feeds refresh`, watched through its store."""
    command = subscribed_refresh(home, publish(site, home, items, datetime.now(UTC)))
    began, by_words = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            time.sleep(0.25)
            if not by_words and _searchable(home) == items:
                by_words = time.perf_counter() - began
    whole = time.perf_counter() - began
    print(f"| {items:,} items searchable by words, and fully indexed | {by_words:.0f} s, {whole:.0f} s |")


def _searchable(home: Path) -> int:
    """A reader sees stories only once the revision has moved on."""
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"file:{home / 'news.sqlite'}?mode=ro", uri=True)) as db,
    ):
        return int(db.execute("SELECT count(*) FROM story_facts, revision WHERE revision.number > 0").fetchone()[0])
    return 0


def unchanged_refresh(site: Site, home: Path, etags: bool) -> None:
    """The whole of `newsdial feeds refresh`, start-up included."""
    command = subscribed_refresh(home, publish(site, home, ITEMS, datetime.now(UTC), etags=etags))
    subprocess.run(command, check=True, capture_output=True)
    before = sum(os.times()[2:4])
    subprocess.run(command, check=True, capture_output=True)
    spent = sum(os.times()[2:4]) - before
    print(f"| Unchanged refresh, {'with ETags' if etags else 'no validators'} | {spent:.2f} s of CPU |")


def endurance(site: Site, home: Path, days: int) -> None:
    print("\n| Day | Store, MB | Python objects | Threads | Open files |\n|---|---|---|---|---|")
    for day in range(1, days + 1):
        now = NOW + timedelta(days=day)
        assert not any(
            feed.fault for feed in refresh_now(home, publish(site, home, STORIES_A_DAY, now, day), now, print)
        )
        site.visits.clear()
        if day % 5 == 0:
            gc.collect()
            size = sum(path.stat().st_size for path in home.glob("news.sqlite*")) / 1e6
            files = len(list(Path("/dev/fd").iterdir())) if Path("/dev/fd").is_dir() else "?"
            print(
                f"| {day} | {size:.1f} | {sys.getallocatedblocks():,} | {threading.active_count()} | {files} |",
                flush=True,
            )


def kills(site: Site, home: Path, count: int) -> None:
    """Kills refreshes of changing feeds at random moments, and looks at what each leaves behind."""
    chance, faults, midway = random.Random(0), list[str](), 0
    command = subscribed_refresh(home, feeds := publish(site, home, 200, datetime.now(UTC)))
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    duration = time.perf_counter() - began
    for seed in range(1, count + 1):
        publish(site, home, 200, datetime.now(UTC), seed)
        site.visits.clear()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while not site.visits and process.poll() is None:
                time.sleep(0.005)
            time.sleep(chance.uniform(0, duration / 2))
            midway += process.poll() is None
            process.kill()
        with closing(Subscriptions(home, faults.append)) as subscriptions:
            assert subscriptions.feeds() == tuple(feeds)
        feed_health(home, feeds, faults.append)
    subprocess.run(command, check=True, capture_output=True)
    with closing(sqlite3.connect(home / "news.sqlite")) as db:
        (lost,) = db.execute(
            "SELECT count(*) FROM stories WHERE number NOT IN (SELECT rowid FROM story_terms)"
        ).fetchone()
    print(f"| Killed {midway} times in mid-refresh | {len(faults)} damaged stores, {lost} stories left unsearchable |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30, help=f"days to simulate, of {STORIES_A_DAY} new stories each")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--items", type=int, nargs="*", default=[ITEMS, 20_000])
    args = parser.parse_args()
    with serving() as site, TemporaryDirectory() as scratch:
        print("| Measure | Result |\n|---|---|")
        first_refresh(site, Path(scratch, "first"))
        for items in args.items:
            large_refresh(site, Path(scratch, str(items)), items)
        unchanged_refresh(site, Path(scratch, "etags"), etags=True)
        unchanged_refresh(site, Path(scratch, "plain"), etags=False)
        kills(site, Path(scratch, "kills"), args.kills)
        endurance(site, Path(scratch, "month"), args.days)


if __name__ == "__main__":
    main()
