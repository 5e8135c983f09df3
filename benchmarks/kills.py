"""Kills newsdial at random moments in refreshes, playback and saving, and checks that nothing confirmed is lost."""

import argparse
import itertools
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from benchmarks.loopback import Site, serving
from benchmarks.synthetic_news import NOW, PLACES, write_feeds
from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Conversation, Options, open_conversation
from newsdial.conversation.profile_store import ListenerDatabase
from newsdial.database import open_store
from newsdial.dialogue.reply import Progress
from newsdial.news.store import MIGRATIONS, subscribed_store
from newsdial.news.stories import Feed
from newsdial.news.subscriptions import Subscriptions
from newsdial.settings import SettingsFile
from newsdial.slu.acts import Act, ActType, Slot

Fact = tuple[str, str]
_FEEDS = 4
_PLACES = PLACES.split(", ")
_LATEST_ONLY = ("setting", "position")  # each replaces the one before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    with tempfile.TemporaryDirectory() as scratch:
        confirmed, lost = kill_repeatedly(Path(scratch), parser.parse_args().kills)
    print("| Confirmed | Times | Lost |\n|---|---|---|")
    for kind, count in confirmed.items():
        print(f"| {kind} | {count} | {lost[kind]} |")


def kill_repeatedly(scratch: Path, kills: int) -> tuple[Counter[str], Counter[str]]:
    home, chance = scratch / "home", random.Random(0)
    confirmed: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    with serving() as site:
        with closing(Subscriptions(home, _fail)) as subscriptions:
            subscriptions.remove(subscriptions.feeds())  # so that no news site is ever called
            subscriptions.add(Feed(site.address(f"/{n}.xml"), f"Outlet {n}") for n in range(_FEEDS))
        for run in range(kills):
            now = NOW + timedelta(hours=2 * run)
            _publish(site, scratch / "feeds", now, run)
            facts, begun = _killed_run(home, now, site.address(f"/extra-{run}.xml"), chance.uniform(0, 1.5))
            confirmed.update(kind for kind, _ in facts)
            lost.update(_missing(facts, begun, set(_on_disk(home))))
    return confirmed, lost


def _publish(site: Site, folder: Path, now: datetime, seed: int) -> None:
    for number, path in enumerate(write_feeds(folder, 20, _FEEDS, now, seed)):
        site.put(f"/{number}.xml", path.read_bytes())


def _killed_run(home: Path, now: datetime, new_feed: str, seconds: float) -> tuple[list[Fact], Fact | None]:
    """What was confirmed before the kill, and the change that was under way."""
    context = multiprocessing.get_context("spawn")
    reports, reporter = context.Pipe(duplex=False)
    listener = context.Process(target=_listen, args=(home, now, new_feed, reporter))
    listener.start()
    reporter.close()
    messages = [reports.recv()]
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0 and reports.poll(left):
        messages.append(reports.recv())
    process = psutil.Process(listener.pid)
    for victim in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    listener.join()
    with suppress(EOFError, OSError):
        while True:
            messages.append(reports.recv())
    return [fact for done, fact in messages if done], None if messages[-1][0] else messages[-1][1]


def _listen(home: Path, now: datetime, new_feed: str, reporter: Connection) -> None:
    with open_conversation(Options(home, now=now)) as conversation:
        conversation.newsroom.wait_for_news(0 if conversation.newsroom.edition.outlets else 60)
        for report in _changes(conversation, new_feed):
            reporter.send(report)


def _changes(conversation: Conversation, new_feed: str) -> Iterator[tuple[bool, Fact]]:
    """Announces each change before it is made, and again once it has been confirmed."""
    yield False, ("subscription", new_feed)
    with closing(Subscriptions(conversation.home, _fail)) as subscriptions:
        subscriptions.add([Feed(new_feed, "Extra")])
        subscriptions.remove(feed for feed in subscriptions.feeds()[_FEEDS:] if feed.address != new_feed)
    yield True, ("subscription", new_feed)
    for number in itertools.count():
        rate = random.randint(120, 450)
        yield False, ("setting", str(rate))
        conversation.commit(conversation.plan_act(Act(ActType.SET_SPEED, (Slot("rate", rate),))))
        yield True, ("setting", str(rate))
        conversation.answer(Recognition.typed(f"news about {random.choice(_PLACES)}"))
        reading = conversation.commit(conversation.plan_act(Act(ActType.READNEWS, (Slot("order", 1),)))).reply
        if reading.action == "read" and reading.stories[0].summary:
            story = reading.stories[0]
            line = max(n for n, line in enumerate(reading.lines) if line.story)
            yield False, ("position", reading.lines[line].text)
            conversation.played(reading, Progress(line))
            yield True, ("position", reading.lines[line].text)
            if number % 10 == 0 and conversation.commit(conversation.plan_act(Act(ActType.SAVE))).reply.action == "set":
                yield True, ("saved story", story.id)


def _on_disk(home: Path) -> Iterator[Fact]:
    open_store(subscribed_store(home), MIGRATIONS, _fail).close()
    with (
        closing(Subscriptions(home, _fail)) as subscriptions,
        closing(ListenerDatabase(home / "listener.sqlite", _fail)) as memory,
    ):
        yield from (("subscription", feed.address) for feed in subscriptions.feeds())
        state = memory.recall()
    yield from (("saved story", saved.story.id) for saved in state.preferences.saved)
    yield "setting", str(SettingsFile(home / "settings.toml").read().words_per_minute)
    if state.bookmark:
        yield "position", state.bookmark.lines[state.bookmark.cursor].text


def _missing(facts: list[Fact], begun: Fact | None, found: set[Fact]) -> Iterator[str]:
    latest = dict(facts)
    for kind, value in facts:
        replaced = kind in _LATEST_ONLY and (value != latest[kind] or (begun in found and begun[0] == kind))
        if not replaced and (kind, value) not in found:
            yield kind


def _fail(notice: str) -> None:
    raise AssertionError(notice)


if __name__ == "__main__":
    main()
