"""The events that the floor takes in, and the commands that it gives out.

`turn` is a number that the floor gives out with a command and gets back with its outcome, so a late one is recognised.
"""

from dataclasses import dataclass
from enum import Enum, auto

from newsdial.dialogue.addressee import UtteranceKind
from newsdial.dialogue.reply import Reply
from newsdial.slu.acts import Act
from newsdial.voice.rendering import Earcon


class Control(Enum):
    """What a key can ask of the floor itself."""

    LISTEN = auto()
    QUIET = auto()  # to type in
    TOGGLE = auto()  # pause, or carry on


class Waiting(Enum):
    """Whether a request is waiting for a task."""

    NO = auto()
    YES = auto()
    READY = auto()  # the task is done


@dataclass(frozen=True)
class Tick:
    """One frame has passed. Time is counted in frames, so a clock that jumps changes nothing."""

    now: float
    voice: bool = False
    sounding: bool = False  # the loudspeaker is not silent


@dataclass(frozen=True)
class SpeculationResult:
    """What the speech up to a pause amounts to."""

    turn: int
    kind: UtteranceKind
    completeness: float = 1.0


@dataclass(frozen=True)
class Answered:
    """The dialogue has done what a command asked."""

    turn: int
    reply: Reply | None = None
    waiting: Waiting = Waiting.NO


@dataclass(frozen=True)
class TaskDone:
    """The request that was waiting can now be served."""


@dataclass(frozen=True)
class Finished:
    """Playback has reached its end."""


@dataclass(frozen=True)
class Pressed:
    key: Act | Control


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class Notice:
    """Something to say that is no part of the dialogue, such as a fault."""

    text: str
    halts: bool = False  # what was playing must not go on by itself


@dataclass(frozen=True)
class StubbornEcho:
    delay: float


Event = Tick | SpeculationResult | Answered | TaskDone | Finished | Pressed | Typed | Notice | StubbornEcho


@dataclass(frozen=True)
class Hush:
    """Fall silent, keeping the place."""


@dataclass(frozen=True)
class Load:
    """Fall silent, and put this in place of what was to be played."""

    reply: Reply | None


@dataclass(frozen=True)
class Play:
    """Say the notices, and then the loaded reply from the start of the sentence that it has reached."""

    notices: tuple[str, ...] = ()
    listening_gap: float = 0.0  # seconds of silence to leave between items


@dataclass(frozen=True)
class Chime:
    earcon: Earcon


PlaybackCommand = Hush | Load | Play | Chime


@dataclass(frozen=True)
class Listen:
    """Open an utterance, from a little before now."""

    asleep: bool = False
    barges_in: bool = False
    continues: bool = False  # it may be the rest of the last request
    trails: bool = False  # it began before the reply to that could have been taken in
    follows_reply: bool = False


@dataclass(frozen=True)
class Speculate:
    """Recognise the utterance and plan its turn, in case this pause is the end."""

    turn: int


@dataclass(frozen=True)
class CancelSpeculation:
    """The pause was not the end."""


@dataclass(frozen=True)
class Discard:
    """Close the utterance, which was no request."""


@dataclass(frozen=True)
class Commit:
    """Close the utterance, and make its turn real."""

    turn: int


UtteranceCommand = Listen | Speculate | CancelSpeculation | Discard | Commit


@dataclass(frozen=True)
class Perform:
    """Take a turn for a key's act or a typed line."""

    turn: int
    request: Act | str


class Prompt(Enum):
    """What the dialogue can be asked for when the listener has said nothing."""

    OPENING = auto()
    ASIDE = auto()  # anything that is worth a quiet moment
    RESUME = auto()  # the reply to the request that waits for a task, or a reminder of it
    SUSPEND = auto()  # that it set that request aside
    STATUS = auto()  # only whether a request waits


@dataclass(frozen=True)
class Ask:
    turn: int
    prompt: Prompt


@dataclass(frozen=True)
class Quit:
    pass


Command = PlaybackCommand | UtteranceCommand | Perform | Ask | Quit
