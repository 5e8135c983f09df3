"""What the news is made of: feeds and their items going in, stories coming out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from newsdial.news.links import is_web


@dataclass(frozen=True)
class Story:
    id: str  # the same in every store, and across rewritten headlines
    title: str
    summary: str  # may be empty; one paragraph a line
    link: str
    outlet: str  # its everyday name
    published: datetime  # when it was first seen, if the feed gave no believable date
    dated: bool = True
    byline: str = ""
    language: str = ""  # its name, unless it is English


@dataclass(frozen=True)
class Query:
    """Stories that meet every part. The empty query asks for the top stories."""

    topics: tuple[str, ...] = ()
    outlet: str = ""
    genre: str = ""
    since: datetime | None = None
    until: datetime | None = None
    exclude: tuple[str, ...] = ()  # topics, genres and outlets
    author: str = ""
    light: bool = False  # the most cheerful first, and nothing grim
    heard: Mapping[str, str] = field(default_factory=dict, hash=False)  # by id, headlines whose news is to be left out


@dataclass(frozen=True)
class Found:
    stories: tuple[Story, ...]  # best first, one report of each event
    topics: tuple[str, ...] = ()  # as searched, with misspellings mended


@dataclass(frozen=True)
class Inquiry:
    """A question of fact, and what the listener had in mind."""

    question: str
    story: Story | None = None  # in focus
    nearby: tuple[Story, ...] = ()  # the headlines just heard
    article: tuple[str, ...] = ()  # of the story in focus, if the caller has it
    mentioning: str = ""  # a name that the answer must hold


@dataclass(frozen=True)
class Answer:
    sentence: str = ""  # empty if the reports do not say
    story: Story | None = None  # that it is from, or else that the question is about
    span: str = ""  # the words in it that answer
    is_sure: bool = True  # if not, it is only the nearest thing to an answer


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
    page: str  # the id of the page that it is on
    title: str
    summary: str
    link: str
    outlet: str
    published: datetime | None
    categories: tuple[str, ...] = ()
    article: tuple[str, ...] = ()  # paragraphs, if the feed carries the whole text
    audio: str = ""
    byline: str = ""
    language: str = ""
    mark: str = ""  # what tells it from other items on that page


@dataclass(frozen=True)
class Contents:
    outlet: str
    genre: str
    items: tuple[Item, ...]  # in the publisher's order


OnProgress = Callable[[Literal["feeds", "words", "meaning", "events"], int, int], None]  # a stage, done, and in all


def unwatched(*progress: object) -> None:
    pass
