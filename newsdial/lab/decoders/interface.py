"""What every decoder in the lab takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from newsdial.lab.corpus import ActType, Heard, Input, Pair


@dataclass(frozen=True)
class Setup:
    input: Input = "top"
    context: bool = False  # whether the last system act is seen
    window: int = 6  # how many words a tagger sees on each side

    def context_of(self, heard: Heard) -> dict[str, float]:
        return dict.fromkeys(heard.context if self.context else (), 1.0)


@dataclass(frozen=True)
class Decoded:
    acts: Mapping[ActType, float]  # sums to 1
    pairs: Mapping[Pair, float]  # the chance of each, on its own

    @property
    def best_act(self) -> ActType:
        return max(self.acts, key=self.acts.__getitem__)

    @property
    def best_pairs(self) -> frozenset[Pair]:
        return frozenset(pair for pair, chance in self.pairs.items() if chance > 0.5)


class Decoder(Protocol):
    def decode(self, heard: Heard, /) -> Decoded: ...
