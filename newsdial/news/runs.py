"""Runs on named feeds or on the sample, which are kept apart from the subscribed news."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from newsdial.errors import Problem
from newsdial.news import links
from newsdial.news.catalogue import listed_feed
from newsdial.news.feeds import Feed

_MOST_RUN_STORES = 5
_CLUTTER = ("desktop.ini", "thumbs.db")


def run_store(home: Path, named: Sequence[str], now: datetime) -> Path:
    """A store for just these feeds, apart from the subscribed news. Only the few last used are kept."""
    marks = sorted(address if links.is_web(address) else os.path.realpath(address) for address in named)
    if not any(map(links.is_web, named)):  # what is made of a file depends on the day, which --now can change
        marks.append(now.date().isoformat())
    path = home / "runs" / f"{links.story_id(*marks)}.sqlite"
    with suppress(OSError):
        others = sorted(set(path.parent.glob("*.sqlite")) - {path}, key=lambda other: -other.stat().st_mtime)
        for old in others[_MOST_RUN_STORES - 1 :]:
            for part in path.parent.glob(f"{old.name}*"):
                part.unlink()
        os.utime(path)
    return path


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
            raise Problem(f"There is no file or folder {name}. A web address must begin with http:// or https://.")
        files = [file for file in sorted(path.iterdir()) if _may_be_feed(file)] if path.is_dir() else [path]
    except OSError as error:
        raise Problem(f"I cannot read {name}: {error.strerror}.") from error
    if not files:
        raise Problem(f"There are no files in the folder {name}.")
    return [os.path.normpath(file) for file in files]


def _may_be_feed(file: Path) -> bool:
    return file.is_file() and not file.name.startswith(".") and file.name.lower() not in _CLUTTER
