"""`newsdial feeds`: list and change subscriptions."""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import default_home
from newsdial.news import links
from newsdial.news.catalogue import catalogue, everyday_name, name_key
from newsdial.news.ingest.health import Health
from newsdial.news.ingest.outlets import name_of_link
from newsdial.news.stories import Feed, OnProgress
from newsdial.news.subscriptions import Subscriptions

_PROGRESS_SECONDS = 3
_STAGES = {
    "feeds": "Read {done} of {total} feeds.",
    "words": "Indexed {done:,} of {total:,} stories by their words.",
    "meaning": "Indexed {done:,} of {total:,} stories by their meaning.",
    "events": "Grouping {total:,} stories into events.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _add_home(parser, default_home())
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(title="actions")
    for name, action, job in (
        ("list", _list, "show each feed's health and age, and what else is in the catalogue"),
        ("add", _add, "add an outlet from the catalogue, a feed's address or a site's home page"),
        ("remove", _remove, "remove an outlet, or one feed by its address"),
        ("import", _import, "add the feeds in an OPML file"),
        ("export", _export, "write the feeds as OPML"),
        ("refresh", _refresh, "fetch every feed now"),
    ):
        command = actions.add_parser(name, help=job, description=job)
        _add_home(command, argparse.SUPPRESS)
        command.set_defaults(action=action)
    for name in ("add", "remove"):
        actions.choices[name].add_argument("sources", nargs="+", metavar="NAME_OR_ADDRESS")
    actions.choices["import"].add_argument("file", type=Path)
    actions.choices["export"].add_argument("file", type=Path, nargs="?", help="standard output if left out")


def run(args: argparse.Namespace) -> int:
    with closing(Subscriptions(args.home, _warn)) as subscriptions:
        args.action(args, subscriptions)
    return 0


def _add_home(parser: argparse.ArgumentParser, default: object) -> None:
    parser.add_argument("--home", type=Path, default=default, metavar="DIR", help="where subscriptions and news live")


def _warn(notice: str) -> None:
    print(notice, file=sys.stderr)


def _list(args: argparse.Namespace, subscriptions: Subscriptions) -> None:
    from newsdial.news.ingest.scheduler import feed_health

    feeds = subscriptions.feeds()
    _show(feeds, feed_health(args.home, feeds, _warn))
    if others := [name for name in catalogue() if name not in subscriptions.outlets()]:
        print(f"You can add these by name: {', '.join(others)}.")


def _refresh(args: argparse.Namespace, subscriptions: Subscriptions) -> None:
    from newsdial.news.ingest.scheduler import refresh_now

    feeds = subscriptions.feeds()
    states = refresh_now(args.home, feeds, datetime.now(UTC), _warn, _progress_lines())
    _show(feeds, states)
    if states and all(health.fault for health in states):
        raise Problem("No feed could be fetched. Check the connection to the internet.")


def _progress_lines() -> OnProgress:
    """A whole line now and then, which a screen reader can follow. A quick refresh prints none."""
    last = time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _PROGRESS_SECONDS:
            _warn(_STAGES[stage].format(done=done, total=total))
            last = time.monotonic()

    return show


def _show(feeds: Sequence[Feed], states: Sequence[Health]) -> None:
    """Plain lines rather than a table, for screen readers."""
    for feed, health in zip(feeds, states, strict=True):
        print(
            f"{', '.join(filter(None, (feed.outlet, feed.genre)))}: {_condition(health)}. {links.masked(feed.address)}"
        )
    if not feeds:
        print("You have no feeds.")


def _condition(health: Health) -> str:
    from newsdial.dialogue.nlg import age

    now = datetime.now().astimezone()
    if health.tried is None:
        return "not fetched yet"
    state = "frozen" if health.is_frozen(now.timestamp()) else "working"
    moments = (("newest story", health.newest), ("fetched", health.fetched))
    ages = [f"{what} {age(datetime.fromtimestamp(moment, UTC), now)}" for what, moment in moments if moment]
    return "; ".join((f"failing, because {health.fault}" if health.fault else state, *ages))


def _add(args: argparse.Namespace, subscriptions: Subscriptions) -> None:
    for source in _sources(args.sources):
        feeds = _feeds_for(source)
        if new := [feed for feed in feeds if feed.address not in _addresses(subscriptions)]:
            subscriptions.add(new)
            print(f"Added {new[0].outlet}: {_named(new)}")
        else:
            print(f"You already have {feeds[0].outlet}.")


def _feeds_for(source: str) -> Sequence[Feed]:
    if (name := everyday_name(source)) in catalogue():
        return catalogue()[name].feeds
    if not (address := _address(source)):
        raise Problem(
            f"{links.masked(source)} is not in the catalogue, so give its web address. "
            f"The catalogue has {', '.join(catalogue())}."
        )
    if (
        (name := name_of_link(address))
        and links.page(address) in ("", "/news")
        and links.site(address) in catalogue()[name].sites
    ):
        return catalogue()[name].feeds
    from newsdial.news.ingest.discovery import discover

    return [discover(address)]


def _remove(args: argparse.Namespace, subscriptions: Subscriptions) -> None:
    for source in _sources(args.sources):
        mine, address = subscriptions.feeds(), _address(source)
        names = (name_key(source), name_key(everyday_name(source) or source))
        feeds = (
            [feed for feed in mine if address and links.place(feed.address) == links.place(address)]
            or [feed for feed in mine if name_key(feed.outlet) in names]
            or [feed for feed in mine if address and links.place(address) == links.site(feed.address)]
        )
        if not feeds:
            raise Problem(f"You have no feed called {links.masked(source)}. See them with newsdial feeds list.")
        subscriptions.remove(feeds)
        print(f"Removed {feeds[0].outlet}: {_named(feeds)}")


def _import(args: argparse.Namespace, subscriptions: Subscriptions) -> None:
    from newsdial.news.ingest.opml import read_opml

    feeds, left_out = read_opml(args.file)
    had = _addresses(subscriptions)
    new = [feed for feed in feeds if feed.address not in had]
    subscriptions.add(new)
    for address in left_out:
        _warn(f"Left out {links.masked(address)}, which is not a web address.")
    print(f"Added {_count(new)}." + (f" You already had {len(feeds) - len(new)}." if new != feeds else ""))


def _export(args: argparse.Namespace, subscriptions: Subscriptions) -> None:
    from newsdial.news.ingest.opml import write_opml

    feeds = subscriptions.feeds()
    if args.file in (None, Path("-")):
        sys.stdout.buffer.write(write_opml(feeds))
        return
    try:
        args.file.write_bytes(write_opml(feeds))
    except OSError as error:
        raise Problem(f"I cannot write {args.file}: {error.strerror}.") from error
    print(f"Wrote {_count(feeds)} to {args.file}.")


def _sources(given: list[str]) -> list[str]:
    """Several sources, or one name of several words that was typed without quotes."""
    apart = all(everyday_name(source) or _address(source) or " " in source for source in given)
    return [source.strip() for source in given] if apart and not everyday_name(" ".join(given)) else [" ".join(given)]


def _address(source: str) -> str:
    """'example.org' is taken for a web address too. Empty for anything that is not one."""
    address = links.from_feed_scheme(source.strip())
    if "://" not in address and "." in address.partition("/")[0].strip(".") and " " not in address:
        address = f"https://{address}"
    return links.absolute(address, "")


def _addresses(subscriptions: Subscriptions) -> set[str]:
    return {feed.address for feed in subscriptions.feeds()}


def _named(feeds: Sequence[Feed]) -> str:
    return links.masked(feeds[0].address) if len(feeds) == 1 else _count(feeds)


def _count(feeds: Sequence[Feed]) -> str:
    return "1 feed" if len(feeds) == 1 else f"{len(feeds)} feeds"
