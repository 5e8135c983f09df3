"""What the news is made of: feeds and their items going in, stories coming out."""

from dataclasses import dataclass
from datetime import datetime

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
    byline: str = ""


@dataclass(frozen=True)
class Contents:
    outlet: str
    genre: str
    items: tuple[Item, ...]  # in the publisher's order
