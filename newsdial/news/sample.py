"""The fictional sample edition, dated from the present moment."""

import tomllib
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from newsdial.news.feeds import Contents, Feed, Item
from newsdial.news.links import story_id
from newsdial.text import words


def sample_feeds() -> tuple[Feed, ...]:
    return tuple(dict.fromkeys(Feed(f"sample:{story['outlet']}", story["outlet"]) for story in _stories()))


def is_sample(feed: Feed) -> bool:
    return feed.address.startswith("sample:")


def contents(feed: Feed, now: datetime) -> Contents:
    return Contents(
        feed.outlet, "top", tuple(_item(story, now) for story in _stories() if story["outlet"] == feed.outlet)
    )


@cache
def _stories() -> list[dict[str, Any]]:
    return list(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["story"])


def _item(story: dict[str, Any], now: datetime) -> Item:
    link = f"https://sample.invalid/{'-'.join(words(story['title']))}"
    return Item(
        id=story_id(link),
        title=story["title"],
        summary=story["summary"],
        link=link,
        outlet=story["outlet"],
        published=now - timedelta(hours=story["hours_old"]),
        categories=(story["genre"],),
        article=tuple(story.get("article", "").splitlines()),
    )
