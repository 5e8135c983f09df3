"""Feeds, and what they hold once it has been cleaned."""

from dataclasses import dataclass
from datetime import datetime

from newsdial.news.links import is_web


@dataclass(frozen=True)
class Feed:
    address: str  # a web address, or the path of a file
    outlet: str = ""  # empty to go by what the feed holds
    genre: str = ""  # likewise

    @property
    def is_local(self) -> bool:
        return not is_web(self.address)


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    summary: str
    link: str
    outlet: str
    published: datetime | None
    categories: tuple[str, ...] = ()
    article: tuple[str, ...] = ()  # paragraphs, if the feed carries the whole text
    audio: str = ""


@dataclass(frozen=True)
class Contents:
    outlet: str
    genre: str
    items: tuple[Item, ...]  # in the publisher's order
