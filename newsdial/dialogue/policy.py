"""Whether to act on the belief or to ask: asking pays only when a wrong guess would cost more than the question."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol


class Choice(Enum):
    ACT = auto()
    CONFIRM = auto()
    OFFER_TWO = auto()
    ASK_AGAIN = auto()


@dataclass(frozen=True)
class Summary:
    """All that a policy sees of the belief."""

    first: float  # the chance of the likeliest goal
    second: float
    asked: int  # questions put since the last request was served


class Policy(Protocol):
    def __call__(self, summary: Summary, /) -> Choice: ...


@dataclass(frozen=True)
class Rules:
    sure: float = 0.7
    lost: float = 0.2
    close: float = 0.6  # the runner-up is offered too when it has this share of the leader's chance

    def __call__(self, summary: Summary, /) -> Choice:
        if summary.first >= self.sure:
            return Choice.ACT
        if summary.first < self.lost:
            return Choice.ASK_AGAIN
        return Choice.OFFER_TWO if summary.second >= self.close * summary.first else Choice.CONFIRM


# A wrong "next" is put right in a word, but a wrong "mute" hides news until it is noticed.
FOR_CONTROLS = Rules(sure=0.4, lost=0.4)
# "Nothing on snooker" says what was heard, so it does the work of a question.
FOR_NOTHING = Rules(sure=0.4)
FOR_CHANGES = Rules(sure=0.75, lost=0.3)
