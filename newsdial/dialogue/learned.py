"""A policy learned from a simulated listener: one choice for each cell of a grid over the summary of the belief."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from newsdial.dialogue.policy import Choice, Rules, Summary
from newsdial.text import numbered_lines

SHIPPED = Path(__file__).with_name("policy.tsv")
_HEADER = """\
# Written by python -m benchmarks.policy learn
# tenths of the leader's chance, has a rival, has asked, choice
"""
_RIVAL = 0.1

Cell = tuple[int, int, int]


def cell_of(summary: Summary) -> Cell:
    return min(int(summary.first * 10), 9), int(summary.second >= _RIVAL), min(summary.asked, 1)


@dataclass(frozen=True)
class Learned:
    choices: Mapping[Cell, Choice]

    @classmethod
    def read(cls, path: Path = SHIPPED) -> Self:
        rows = (line.split() for _, line in numbered_lines(path))
        return cls({(int(tenths), int(rival), int(asked)): Choice[choice] for tenths, rival, asked, choice in rows})

    def write(self, path: Path = SHIPPED) -> None:
        rows = ("\t".join([*map(str, cell), self.choices[cell].name]) + "\n" for cell in sorted(self.choices))
        path.write_text(_HEADER + "".join(rows), encoding="utf-8")

    def __call__(self, summary: Summary, /) -> Choice:
        """The rules decide in cells that learning seldom reached."""
        return self.choices.get(cell_of(summary)) or Rules()(summary)
