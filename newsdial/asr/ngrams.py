"""Counts of what follows what."""

from collections import Counter
from collections.abc import Mapping

Words = tuple[str, ...]
END = ""


class Ngrams:
    def __init__(self, sentences: Mapping[Words, float], order: int) -> None:
        self._counts: dict[Words, Counter[str]] = {}
        for sentence, weight in sentences.items():
            padded = (END,) * (order - 1) + sentence + (END,)
            for at in range(order - 1, len(padded)):
                for start in range(at - order + 1, at + 1):
                    history = padded[start:at]
                    if history not in self._counts:
                        self._counts[history] = Counter()
                    self._counts[history][padded[at]] += weight  # type: ignore[assignment]
        self._totals = {history: counts.total() for history, counts in self._counts.items()}

    def share(self, history: Words, word: str) -> float:
        """How often `word` follows `history`, unsmoothed."""
        return self._counts[history][word] / self._totals[history] if history in self._counts else 0.0

    def smoothed(self, history: Words, word: str, unseen: float, trust: float) -> float:
        """Each longer history that has been seen takes `trust` of the probability from the shorter ones."""
        probability = unseen
        for start in reversed(range(len(history) + 1)):
            if history[start:] in self._counts:
                probability += trust * (self.share(history[start:], word) - probability)
        return probability
