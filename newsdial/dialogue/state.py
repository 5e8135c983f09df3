"""Everything that the dialogue remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from newsdial.dialogue.belief import Belief
from newsdial.dialogue.reply import Action, Line, Reply
from newsdial.news.stories import Story
from newsdial.settings import Settings
from newsdial.slu.acts import Act, Context


@dataclass(frozen=True)
class Saved:
    story: Story
    article: tuple[str, ...]


@dataclass(frozen=True)
class Preferences:
    """What the listener has chosen. "Undo" steps back to an earlier one of these."""

    settings: Settings = field(default_factory=Settings)
    followed: tuple[str, ...] = ()
    muted: tuple[str, ...] = ()
    saved: tuple[Saved, ...] = ()
    outlets: tuple[str, ...] = ()

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))


@dataclass(frozen=True)
class Change:
    before: Preferences
    description: str


@dataclass(frozen=True)
class Listing:
    """Numbered stories. They are fixed when first found, so a refresh never shifts a number."""

    subject: str
    stories: tuple[Story, ...]
    page: range = range(0)  # the indexes last read out
    reached: int = 0  # how many have been given a number
    whole: bool = True  # nothing more was found than these
    wider: "Listing | None" = None  # the list that this one narrows down
    topics: tuple[str, ...] = ()  # what every story in it is about

    @property
    def offered(self) -> tuple[Story, ...]:
        return self.stories[: self.reached]


TrackKind = Literal["list", "summary", "article", "run", "recording"]  # a run is several stories in a row


@dataclass(frozen=True)
class Track:
    """Lines that the listener can stop, resume and move about in."""

    kind: TrackKind
    lines: tuple[Line, ...]
    cursor: int = 0  # the first line not yet heard to its end
    seconds: float = 0.0  # how far into it

    @property
    def finished(self) -> bool:
        return self.cursor >= len(self.lines)


@dataclass(frozen=True)
class LastReply:
    """The last reply, and which part of the track it holds."""

    reply: Reply = field(default_factory=lambda: Reply(Action.STOP))
    lead: int = 0  # lines before the track's
    start: int | None = None  # the first of the track's lines, if it holds any


@dataclass(frozen=True)
class Question:
    kind: Literal["yes_no", "choice", "spelling"]
    options: tuple[Act, ...] = ()  # what yes means, or each number
    in_doubt: bool = False  # it asks what the listener said, rather than what they would like


@dataclass(frozen=True)
class State:
    # Kept between runs.
    preferences: Preferences = field(default_factory=Preferences)
    heard: frozenset[str] = frozenset()  # story ids
    bookmark: Track | None = None  # the last story, while it is unfinished
    hints: Mapping[str, int] = field(default_factory=dict)  # how often each was given

    belief: Belief = field(default_factory=Belief)
    question: Question | None = None
    asked: int = 0  # questions and misses since the last request was served
    misses: int = 0
    request: Act | None = None
    listing: Listing | None = None
    story: Story | None = None  # what "it" and "that one" mean
    track: Track | None = None
    last_reply: LastReply = field(default_factory=LastReply)
    halted: bool = False  # by "stop" or "pause"
    changes: tuple[Change, ...] = ()
    mentioned: frozenset[str] = frozenset()  # ids of stories on followed topics
    warned: bool = False  # that the news is old, or a sample
    spelled: str = ""

    @property
    def context(self) -> Context:
        listing = self.listing
        titles = tuple(listing.stories[index].title for index in listing.page) if listing else ()
        return Context(self.question.kind if self.question else "", titles)

    @property
    def interrupted(self) -> bool:
        """Whether the listener has cut into the track without stopping it."""
        return bool(self.track and not self.track.finished and self.last_reply.start is not None and not self.halted)
