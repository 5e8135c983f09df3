"""Whether to act on the belief or to ask: asking pays only when a wrong guess would cost more than the question."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Protocol, Self

from newsdial.files import numbered_lines

SHIPPED = Path(__file__).with_name("policy.tsv")
_HEADER = """\
# Written by python -m benchmarks.policy learn
# tenths of the leader's chance, has a rival, has asked, choice
"""
_LEAST_RIVAL = 0.1
Cell = tuple[int, int, int]


class Choice(Enum):
    ACT = auto()
    CONFIRM = auto()
    OFFER_TWO = auto()
    ASK_AGAIN = auto()


@dataclass(frozen=True)
class BeliefSummary:
    """All that a policy sees of the belief."""

    first: float  # the chance of the likeliest goal
    second: float
    asked: int  # questions put since the last request was served


class Policy(Protocol):
    def __call__(self, summary: BeliefSummary, /) -> Choice: ...


@dataclass(frozen=True)
class RulePolicy:
    sure: float = 0.6
    lost: float = 0.2
    close: float = 0.6  # the runner-up is offered too when it has this share of the leader's chance

    def __call__(self, summary: BeliefSummary, /) -> Choice:
        if summary.first >= self.sure:
            return Choice.ACT
        if summary.first < self.lost:
            return Choice.ASK_AGAIN
        return Choice.OFFER_TWO if summary.second >= self.close * summary.first else Choice.CONFIRM


# A wrong "next" is put right in a word, but a wrong "mute" hides news until it is noticed.
FOR_CONTROLS = RulePolicy(sure=0.35, lost=0.35)
# "Nothing on snooker" says what was heard, so it does the work of a question. Nor do words fit a headline by chance.
FOR_NOTHING = RulePolicy(sure=0.4)
FOR_QUESTIONS = RulePolicy(sure=0.25, lost=0.25)
FOR_CHANGES = RulePolicy(sure=0.65, lost=0.3)


def cell_of(summary: BeliefSummary) -> Cell:
    return min(int(summary.first * 10), 9), int(summary.second >= _LEAST_RIVAL), min(summary.asked, 1)


@dataclass(frozen=True)
class LearnedPolicy:
    choices: Mapping[Cell, Choice]

    @classmethod
    def read(cls, path: Path = SHIPPED) -> Self:
        rows = (line.split() for _, line in numbered_lines(path))
        return cls({(int(tenths), int(rival), int(asked)): Choice[choice] for tenths, rival, asked, choice in rows})

    def write(self, path: Path = SHIPPED) -> None:
        rows = ("\t".join([*map(str, cell), self.choices[cell].name]) + "\n" for cell in sorted(self.choices))
        path.write_text(_HEADER + "".join(rows), encoding="utf-8")

    def __call__(self, summary: BeliefSummary, /) -> Choice:
        """The rules decide in cells that learning seldom reached."""
        return self.choices.get(cell_of(summary)) or RulePolicy()(summary)
