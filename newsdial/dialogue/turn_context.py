"""What a handler is given, and the moves that it can make. Every move returns the next state, reply included."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Protocol, Self

from newsdial.dialogue.effects import AwaitNews, Effect, FetchArticle, FetchBulletin, FetchReader, Task, TaskResult
from newsdial.dialogue.nlg import say
from newsdial.dialogue.reply import Action, Lines, Recording, Reply
from newsdial.dialogue.state import Change, LastReply, Question, State, Track, Wait
from newsdial.news.edition import Edition, NewsSnapshot
from newsdial.news.stories import Story
from newsdial.settings import Settings
from newsdial.slu.acts import Act
from newsdial.tts.normalisation import Normaliser
from newsdial.tts.voices import pause_before, seconds_to_say

_HINT_TIMES = 2
_UNDO_DEPTH = 20


class NewsSource(Protocol):
    """The newsroom, as far as the dialogue may use it: nothing here waits, fetches or writes."""

    @property
    def is_sample(self) -> bool: ...
    @property
    def is_fixed(self) -> bool: ...
    @property
    def has_reader(self) -> bool: ...
    @property
    def catalogue(self) -> tuple[str, ...]: ...
    def article(self, story: Story) -> tuple[str, ...] | None: ...


@dataclass(frozen=True)
class TurnContext:
    """All that a handler may read. Its methods build the next state, and change nothing."""

    state: State
    news: NewsSource
    snapshot: NewsSnapshot
    normaliser: Normaliser
    now: datetime
    transcript: str = ""
    typed: bool = True
    agreed: bool = False  # the act being handled has just been said yes to
    act: Act | None = None  # the one being served
    result: TaskResult | None = None  # of the task that it waited for

    @property
    def edition(self) -> Edition:
        return self.snapshot.edition

    @property
    def settings(self) -> Settings:
        return self.state.preferences.settings

    def seconds(self, lines: Lines) -> float:
        """How long the lines take to say."""
        speech = sum(seconds_to_say(self.normaliser.spoken(line.text), self.settings) for line in lines)
        return speech + sum(pause_before(line.opens, self.settings) for line in lines)

    def with_state(self, **changes: Any) -> Self:
        return replace(self, state=replace(self.state, **changes))

    def with_preferences(self, undone: str, **changes: Any) -> Self:
        """Changes preferences in a way that can be undone."""
        before = self.state.preferences
        after = replace(before, **changes)
        history = (*self.state.changes, Change(before, after, undone))[-_UNDO_DEPTH:]
        return self.with_state(preferences=after, changes=history)

    def with_effect(self, effect: Effect) -> Self:
        return self.with_state(effects=(*self.state.effects, effect))

    def article(self, story: Story) -> tuple[str, ...] | None:
        """Its paragraphs: none if only the summary can be had, and None if its page must be fetched first."""
        if result := self.result_of(FetchArticle(story)):
            return result.article
        saved = (kept for kept in self.state.preferences.saved if kept.story.id == story.id)
        kept = (each.article for each in saved if each.story.title == story.title)  # not of an earlier wording
        return next(kept, ()) or self.news.article(story)

    def result_of(self, task: Task) -> TaskResult | None:
        return self.result if self.result and self.result.task == task else None

    def hint(self, name: str) -> tuple[Self, Lines]:
        """A hint, until it has been given often enough."""
        given = self.state.hints.get(name, 0)
        if given >= _HINT_TIMES or not self.settings.hints:
            return self, ()
        return self.with_state(hints={**self.state.hints, name: given + 1}), say(f"hint.{name}")

    def tell(self, action: Action, lines: Lines = (), question: Question | None = None) -> State:
        return replace(self.state, last_reply=LastReply(Reply(action, lines)), question=question)

    def wait_for(self, task: Task) -> State:
        """Puts the act off until the task is done."""
        assert self.act
        wait = Wait(task, self.act, self.transcript, self.state.last_reply)
        return self.with_effect(task).with_state(wait=wait, halted=False).tell(Action.WAIT, waiting_for(task))

    def offer(self, action: Action, lines: Lines, act: Act) -> State:
        """Ends on a question to which yes means `act`."""
        return self.tell(action, lines, Question("yes_no", (act,)))

    def interject(self, action: Action, lines: Lines) -> State:
        """Says something, then goes on with whatever was cut into."""
        if self.state.interrupted and self.state.track:
            return self.play(action, self.state.track, lead=lines)
        return self.tell(action, lines)

    def play(self, action: Action, track: Track, lead: Lines = (), tail: Lines = ()) -> State:
        """Plays a track from its cursor."""
        rest = track.lines[track.cursor :]
        if rest:
            recording = rest[0].recording and Recording(rest[0].recording.path, track.seconds)
            rest = (replace(rest[0], opens=rest[0].opens or "paragraph", recording=recording), *rest[1:])
        last_reply = LastReply(Reply(action, lead + rest + tail), len(lead), track.cursor)
        return replace(self.state, track=track, last_reply=last_reply, question=None, halted=False)


def waiting_for(task: Task) -> Lines:
    keys = {
        AwaitNews: "wait.news",
        FetchArticle: "wait.article",
        FetchBulletin: "wait.bulletin",
        FetchReader: "wait.reader",
    }
    return say(keys.get(type(task), "wait.moment"))


Handler = Callable[[TurnContext, Act], State]
