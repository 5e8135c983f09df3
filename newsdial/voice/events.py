"""The events that the floor takes in, and the commands that it gives out."""

from dataclasses import dataclass
from typing import Literal

from newsdial.dialogue.reply import Reply
from newsdial.slu.acts import Act
from newsdial.voice.rendering import Earcon

Meaning = Literal["request", "wake", "unmeant", "noise", "echo"]


@dataclass(frozen=True)
class Tick:
    """One frame has passed. Time is counted in frames, so a clock that jumps changes nothing."""

    now: float
    voice: bool = False
    sounding: bool = False  # the loudspeaker is not silent


@dataclass(frozen=True)
class SpeculationResult:
    """What the speech up to a pause amounts to."""

    pause: int
    meaning: Meaning
    completeness: float = 1.0


@dataclass(frozen=True)
class Answered:
    reply: Reply


@dataclass(frozen=True)
class Finished:
    """Playback has reached its end."""


@dataclass(frozen=True)
class Pressed:
    """A key. Besides acts, it may ask for the microphone, for silence to type in, or to pause or carry on."""

    wish: Act | Literal["listen", "quiet", "toggle"]


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class Notice:
    text: str
    halts: bool = False  # what was playing must not go on by itself


@dataclass(frozen=True)
class StubbornEcho:
    delay: float


Event = Tick | SpeculationResult | Answered | Finished | Pressed | Typed | Notice | StubbornEcho


@dataclass(frozen=True)
class Hush:
    """Fall silent, keeping the place."""


@dataclass(frozen=True)
class Play:
    """Play the reply from the start of the sentence that it has reached."""

    listening_gap: float = 0.0  # seconds of silence to leave between items
    notices_only: bool = False


@dataclass(frozen=True)
class Announce:
    """Say this, which is no part of the dialogue, before whatever is played next."""

    text: str


@dataclass(frozen=True)
class Chime:
    earcon: Earcon


@dataclass(frozen=True)
class Listen:
    """Begin recognising, from a little before now."""

    asleep: bool = False
    interrupts: bool = False
    continues: bool = False  # it may be the rest of the request just answered


@dataclass(frozen=True)
class Speculate:
    """Finish recognising and prepare a reply, in case this pause is the end."""

    pause: int


@dataclass(frozen=True)
class CancelSpeculation:
    """The pause was not the end."""


@dataclass(frozen=True)
class EndTurn:
    """Stop recognising, and either make the prepared turn real or throw it away."""

    commit: bool


@dataclass(frozen=True)
class Perform:
    request: Act | str


@dataclass(frozen=True)
class Idle:
    """A quiet moment, in which to catch up with the news and perhaps mention some."""

    may_speak: bool


@dataclass(frozen=True)
class Quit:
    pass


Command = Hush | Play | Announce | Chime | Listen | Speculate | CancelSpeculation | EndTurn | Perform | Idle | Quit
