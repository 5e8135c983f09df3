"""Everything that the dialogue remembers."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from newsdial.dialogue.belief import Belief, Evidence
from newsdial.dialogue.effects import Effect, FetchArticle, Task, TaskResult
from newsdial.dialogue.queries import Visit
from newsdial.dialogue.reply import Action, Line, Lines, Progress, Reply
from newsdial.news.stories import Story
from newsdial.settings import Settings
from newsdial.slu.acts import Act, Context

QuestionKind = Literal["yes_no", "choice", "spelling"]


@dataclass(frozen=True)
class Saved:
    story: Story
    article: tuple[str, ...] = field(default=(), compare=False)  # it may arrive after the story was saved


@dataclass(frozen=True)
class Preferences:
    """What the listener has chosen."""

    settings: Settings = field(default_factory=Settings)
    followed: tuple[str, ...] = ()
    muted: tuple[str, ...] = ()
    saved: tuple[Saved, ...] = ()
    outlets: tuple[str, ...] = ()

    @property
    def missing_articles(self) -> set[FetchArticle]:
        return {FetchArticle(kept.story) for kept in self.saved if not kept.article}

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))


@dataclass(frozen=True)
class Change:
    """One turn's change of preferences. It can be undone without losing others, such as another instance's."""

    before: Preferences
    after: Preferences
    undone: str  # what to say once it has been undone

    def undo(self, now: Preferences) -> Preferences:
        before, after = self.before, self.after
        settings = dict(asdict(before.settings).items() - asdict(after.settings).items())
        return Preferences(
            replace(now.settings, **settings),
            _reverted(now.followed, before.followed, after.followed),
            _reverted(now.muted, before.muted, after.muted),
            _reverted(now.saved, before.saved, after.saved),
            _reverted(now.outlets, before.outlets, after.outlets),
        )

    def holds_in(self, now: Preferences) -> bool:
        redo = Change(self.after, self.before, "").undo
        return redo(now) == now


def _reverted[Member](
    now: tuple[Member, ...], before: tuple[Member, ...], after: tuple[Member, ...]
) -> tuple[Member, ...]:
    added = set(after) - set(before)
    removed = (member for member in before if member not in after and member not in now)
    return (*(member for member in now if member not in added), *removed)


@dataclass(frozen=True)
class Listing:
    """Numbered stories. They are fixed when first found, so a refresh never shifts a number."""

    subject: str
    stories: tuple[Story, ...]
    page: range = range(0)  # the indexes last read out
    reached: int = 0  # how many have been given a number
    whole: bool = True  # nothing more was found than these
    wider: Listing | None = None  # the list that this one narrows down
    topics: tuple[str, ...] = ()  # what every story in it is about

    @property
    def offered(self) -> tuple[Story, ...]:
        return self.stories[: self.reached]


TrackKind = Literal["list", "summary", "article", "run", "recording"]  # a run is several stories in a row


@dataclass(frozen=True)
class Track:
    """Lines that the listener can stop, resume and move about in."""

    kind: TrackKind
    lines: Lines
    cursor: int = 0  # the first line not yet heard to its end
    seconds: float = 0.0  # how far into it

    @property
    def finished(self) -> bool:
        return self.cursor >= len(self.lines)

    @property
    def recording(self) -> Path | None:
        """The one that is still to be played."""
        recording = None if self.finished else self.lines[self.cursor].recording
        return recording.path if recording else None


@dataclass(frozen=True)
class LastReply:
    """The last reply, and which part of the track it holds."""

    reply: Reply = field(default_factory=lambda: Reply(Action.STOP))
    lead: int = 0  # lines before the track's
    start: int | None = None  # the first of the track's lines, if it holds any
    progress: Progress = field(default_factory=lambda: Progress(0))

    @property
    def just_played(self) -> Lines:
        """The line being played, and the one before."""
        return self.reply.lines[max(self.progress.lines - 1, 0) : self.progress.lines + 1]


@dataclass(frozen=True)
class Wait:
    """An act that cannot be served until a task is done. It is then served again, as if for the first time."""

    task: Task
    act: Act
    transcript: str
    cut_into: LastReply  # the reply before the request, which may be to go on afterwards
    result: TaskResult | None = None
    said: Lines = ()  # the replies to the turn's earlier requests
    rest: tuple[Evidence, ...] = ()  # its later requests


@dataclass(frozen=True)
class Question:
    kind: QuestionKind
    options: tuple[Act, ...] = ()  # what yes means, or each number
    in_doubt: bool = False  # it asks what the listener said, rather than what they would like
    rest: tuple[Evidence, ...] = ()  # the turn's later requests, which are served once this is answered


@dataclass(frozen=True)
class State:
    """Immutable, so that a turn can be planned on it and thrown away."""

    # Kept between runs.
    preferences: Preferences = field(default_factory=Preferences)
    heard: Mapping[str, str] = field(default_factory=dict)  # by story id, its headline at the time
    history: tuple[Visit, ...] = ()  # latest first
    bookmark: Track | None = None  # the last story, while it is unfinished
    hints: Mapping[str, int] = field(default_factory=dict)  # how often each was given

    belief: Belief = field(default_factory=Belief)
    question: Question | None = None
    asked: int = 0  # questions and misses since the last request was served
    misses: int = 0
    request: Act | None = None
    listing: Listing | None = None
    offered: tuple[Story, ...] = ()  # the latest headlines, of this list and earlier ones
    story: Story | None = None  # in focus: what "it" and "that one" mean
    quoted: Line | None = None  # the last answer, whose names are in focus for as long as its story is
    track: Track | None = None
    briefing: tuple[Track, Listing] | None = None  # the last one, as far as it has been played
    last_reply: LastReply = field(default_factory=LastReply)
    halted: bool = False  # by "stop" or "pause"
    changes: tuple[Change, ...] = ()
    mentioned: frozenset[str] = frozenset()  # ids of stories on followed topics
    warned: bool = False  # that the news is old, or a sample
    spelled: str = ""
    owed: Lines = ()  # lines that must be heard, and have not been
    wait: Wait | None = None  # suspended while `halted`
    effects: tuple[Effect, ...] = ()  # to start when this turn commits

    @property
    def awaited(self) -> Wait | None:
        return None if self.halted else self.wait

    @property
    def context(self) -> Context:
        listing = self.listing
        titles = tuple(listing.stories[index].title for index in listing.page) if listing else ()
        question: QuestionKind | Literal[""] = self.question.kind if self.question else ""
        if self.story is None:
            return Context(question, titles)
        is_list = self.track is not None and self.track.kind == "list"
        return Context(question, titles, "list" if is_list else "story", f"{self.story.title}. {self.story.summary}")

    @property
    def has_heard_a_page(self) -> bool:
        """Whether several headlines have just been read to their end, so that no one story is in focus."""
        track, listing = self.track, self.listing
        return bool(track and track.kind == "list" and track.finished and listing and len(listing.page) > 1)

    @property
    def interrupted(self) -> bool:
        """Whether the listener has cut into the track without stopping it."""
        return bool(self.track and not self.track.finished and self.last_reply.start is not None and not self.halted)
