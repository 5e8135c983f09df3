"""Reads one path of a lattice. The HVS model and the act detector judge its frame, and the former fills its slots."""

from collections.abc import Sequence
from typing import Protocol

from newsdial.slu.detector import Detector
from newsdial.slu.hvs.lexicon import Words
from newsdial.slu.hvs.model import Model
from newsdial.slu.hvs.search import Chart, Step
from newsdial.slu.values import Values

HVS_WEIGHT = 0.3
FLOOR = 1e-9  # neither judge alone can rule a frame out


class Parser(Protocol):
    def forget(self) -> None:
        """For when the lexical classes have changed."""

    def frames(self, words: Words) -> tuple[dict[str, float], float]:
        """A score for each frame, and the chance that the words are a whole utterance."""

    def parse(self, words: Words, frame: str) -> Sequence[Step]: ...


class HvsParser:
    def __init__(self, hvs: Model, detector: Detector, values: Values) -> None:
        self.chart, self._detector, self._values = Chart(hvs, values.spans), detector, values

    def forget(self) -> None:
        self.chart.forget()

    def frames(self, words: Words) -> tuple[dict[str, float], float]:
        detected, whole = self._detector.judge(words, self._values.names)
        return product_of_experts(self.chart.frames(words), detected), whole

    def parse(self, words: Words, frame: str) -> Sequence[Step]:
        return self.chart.best_parse(words, frame)


def product_of_experts(parsed: dict[str, float], detected: dict[str, float]) -> dict[str, float]:
    total = sum(parsed.values()) or 1
    return {
        frame: (parsed[frame] / total + FLOOR) ** HVS_WEIGHT * (probability + FLOOR)
        for frame, probability in detected.items()
        if parsed[frame] > 0
    }
