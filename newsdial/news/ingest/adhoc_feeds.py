"""Feeds for one run, named or the fictional sample. They are kept apart from the subscribed news."""

import os
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.catalogue import listed_feed
from newsdial.news.links import story_id
from newsdial.news.stories import Contents, Feed, Item
from newsdial.text import words

_MOST_RUN_STORES = 5
_CLUTTER = ("desktop.ini", "thumbs.db")


def run_store(home: Path, named: Sequence[str]) -> Path:
    """A store for just these feeds, apart from the subscribed news. Only the few last used are kept."""
    marks = sorted(address if links.is_web(address) else os.path.realpath(address) for address in named)
    path = home / "runs" / f"{links.story_id(*marks)}.sqlite"
    with suppress(OSError):
        others = sorted(set(run_stores(home)) - {path}, key=lambda other: -other.stat().st_mtime)
        for old in others[_MOST_RUN_STORES - 1 :]:
            for part in path.parent.glob(f"{old.name}*"):
                part.unlink()
        os.utime(path)
    return path


def run_stores(home: Path) -> list[Path]:
    return sorted((home / "runs").glob("*.sqlite"))


def named_feeds(named: Sequence[str]) -> tuple[Feed, ...]:
    """Web addresses, files, and every file in a folder."""
    addresses = dict.fromkeys(address for name in named for address in _addresses(name))
    return tuple(listed_feed(address) or Feed(address) for address in addresses)


def _addresses(name: str) -> list[str]:
    if links.is_web(name):
        return [name.strip()]
    try:
        path = Path(name).expanduser().absolute()
        if not name or not path.exists():
            raise Problem(phrase("file.no_such_feed", name=name))
        files = [file for file in sorted(path.iterdir()) if _may_be_feed(file)] if path.is_dir() else [path]
    except OSError as error:
        raise Problem(phrase("file.unreadable", path=name, cause=error.strerror)) from error
    if not files:
        raise Problem(phrase("file.empty_folder", name=name))
    return [os.path.normpath(file) for file in files]


def _may_be_feed(file: Path) -> bool:
    return file.is_file() and not file.name.startswith(".") and file.name.lower() not in _CLUTTER


def sample_feeds() -> tuple[Feed, ...]:
    return tuple(dict.fromkeys(Feed(f"sample:{story['outlet']}", story["outlet"]) for story in _stories()))


def is_sample(feed: Feed) -> bool:
    return feed.address.startswith("sample:")


def sample_contents(feed: Feed, now: datetime) -> Contents:
    return Contents(
        feed.outlet, "top", tuple(_item(story, now) for story in _stories() if story["outlet"] == feed.outlet)
    )


@cache
def _stories() -> list[dict[str, Any]]:
    return list(tomllib.loads(Path(__file__).with_name("sample.toml").read_text(encoding="utf-8"))["story"])


def _item(story: dict[str, Any], now: datetime) -> Item:
    link = f"https://sample.invalid/{'-'.join(words(story['title']))}"
    return Item(
        page=story_id(link),
        title=story["title"],
        summary=story["summary"],
        link=link,
        outlet=story["outlet"],
        published=now - timedelta(hours=story["hours_old"]),
        categories=(story["genre"],),
        article=tuple(story.get("article", "").splitlines()),
    )
