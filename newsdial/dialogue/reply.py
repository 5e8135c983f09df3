"""What the dialogue manager hands on."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import Literal

from newsdial.news.stories import Story

# "That one" begun this many seconds into a headline was decided on before the headline began.
BARELY_BEGUN = 1.0


class Action(StrEnum):
    """What a reply does. `pipe` reports these."""

    LIST = auto()
    READ = auto()
    CLARIFY = auto()  # which of these stories?
    CONFIRM = auto()  # did you mean ...?
    EMPTY = auto()  # understood, but there is no such story or source
    ANSWER = auto()
    SET = auto()  # a preference or a bookmark changed
    ACKNOWLEDGE = auto()  # a word for a remark
    HELP = auto()
    STOP = auto()
    REPROMPT = auto()
    IGNORE = auto()  # not for a news reader; it may say so
    ERROR = auto()
    GREET = auto()
    GOODBYE = auto()
    ASIDE = auto()  # said unasked, at a quiet moment
    RESET = auto()
    WAIT = auto()  # says what it is waiting for; another reply to the same turn follows


@dataclass(frozen=True)
class Recording:
    path: Path
    start: float = 0.0  # seconds


@dataclass(frozen=True)
class Line:
    """One sentence: the unit of playback, and of knowing what was heard."""

    text: str
    story: Story | None = None
    opens: Literal["", "paragraph", "story"] = ""  # a new printed line and a longer pause come first
    letters: bool = False  # to be spoken letter by letter
    recording: Recording | None = None  # played instead of the text
    must_hear: bool = False  # if it is cut off or never played, it opens the next reply
    is_prompt: bool = False  # a hint or an offer, which is left out when another request follows
    is_earlier: bool = field(default=False, compare=False)  # it answers an earlier request of the same turn


Lines = tuple[Line, ...]


@dataclass(frozen=True)
class Reply:
    action: Action
    lines: Lines = ()
    ends: bool = False  # the conversation is over
    sleep_after: float | None = None  # seconds until it falls silent; 0 cancels the timer

    @property
    def stories(self) -> tuple[Story, ...]:
        """Those of the turn's last request."""
        return tuple(dict.fromkeys(line.story for line in self.lines if line.story and not line.is_earlier))

    @property
    def text(self) -> str:
        return "".join(("\n" if line.opens else " ") + line.text for line in self.lines).strip()


@dataclass(frozen=True)
class Progress:
    """How much of a reply has really been played."""

    lines: int  # played to their end
    seconds: float = 0.0  # into the line after those

    @property
    def lines_reached(self) -> int:
        """Those played, and the one being played unless it has barely begun."""
        return self.lines + (self.seconds >= BARELY_BEGUN)
