"""What the newsroom hands on."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Story:
    id: str  # the same in every store, and across rewritten headlines
    title: str
    summary: str  # may be empty; one paragraph a line
    link: str
    outlet: str  # its everyday name
    published: datetime  # when it was first seen, if the feed gave no believable date
    dated: bool = True


@dataclass(frozen=True)
class Query:
    """Stories that meet every part. The empty query asks for the top stories."""

    topics: tuple[str, ...] = ()
    outlet: str = ""
    genre: str = ""
    since: datetime | None = None
    until: datetime | None = None
    exclude: tuple[str, ...] = ()  # topics, genres and outlets


@dataclass(frozen=True)
class Found:
    stories: tuple[Story, ...]  # best first, one report of each event
    topics: tuple[str, ...] = ()  # as searched, with misspellings mended


@dataclass(frozen=True)
class Quote:
    sentence: str
    story: Story
