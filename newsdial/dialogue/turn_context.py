"""What a handler is given, and the moves that it can make. Every move returns the next state, reply included."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol, Self

from newsdial.dialogue.nlg import say
from newsdial.dialogue.reply import Action, Line, Recording, Reply
from newsdial.dialogue.state import Change, LastReply, Question, State, Track
from newsdial.news.edition import Edition
from newsdial.news.stories import Story
from newsdial.settings import Settings
from newsdial.slu.acts import Act
from newsdial.tts.normalisation import Normaliser
from newsdial.tts.voices import pause_before, seconds_to_say

Lines = tuple[Line, ...]

_HINT_TIMES = 2
_UNDO_DEPTH = 20


class NewsSource(Protocol):
    """The newsroom, as far as the dialogue may use it: nothing here changes what the listener has."""

    @property
    def is_sample(self) -> bool: ...
    @property
    def is_fixed(self) -> bool: ...
    @property
    def refreshed(self) -> datetime | None: ...
    @property
    def catalogue(self) -> tuple[str, ...]: ...
    def article(self, story: Story) -> tuple[str, ...]: ...
    def bulletin(self, outlet: str) -> tuple[Story, Path]: ...


@dataclass(frozen=True)
class TurnContext:
    state: State
    news: NewsSource
    edition: Edition
    normaliser: Normaliser
    now: datetime
    transcript: str = ""
    typed: bool = True
    agreed: bool = False  # the act being handled has just been said yes to

    @property
    def settings(self) -> Settings:
        return self.state.preferences.settings

    def seconds(self, lines: Lines) -> float:
        """How long the lines take to say."""
        speech = sum(seconds_to_say(self.normaliser.spoken(line.text), self.settings) for line in lines)
        return speech + sum(pause_before(line.opens, self.settings) for line in lines)

    def with_state(self, **changes: Any) -> Self:
        return replace(self, state=replace(self.state, **changes))

    def with_preferences(self, description: str, **changes: Any) -> Self:
        """Changes preferences in a way that can be undone."""
        before = self.state.preferences
        history = (*self.state.changes, Change(before, description))[-_UNDO_DEPTH:]
        return self.with_state(preferences=replace(before, **changes), changes=history)

    def hint(self, name: str) -> tuple[Self, Lines]:
        """A hint, until it has been given often enough."""
        given = self.state.hints.get(name, 0)
        if given >= _HINT_TIMES:
            return self, ()
        return self.with_state(hints={**self.state.hints, name: given + 1}), say(f"hint.{name}")

    def tell(self, action: Action, lines: Lines = (), question: Question | None = None) -> State:
        return replace(self.state, last_reply=LastReply(Reply(action, lines)), question=question)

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


Handler = Callable[[TurnContext, Act], State]
