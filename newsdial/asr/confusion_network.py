"""A word confusion network: the hypotheses lined up in time, with the rival words of each moment in one bin."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from newsdial.asr.hypotheses import Recognition, Word

Bin = tuple[tuple[str, float], ...]  # words and their posteriors, best first; "" is no word at all


@dataclass
class _GrowingBin:
    """The rival words for one stretch of time, as hypotheses are aligned with it."""

    pivot: Word  # from the best hypothesis that has a word here
    posteriors: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def affinity(self, word: Word) -> float:
        """Being the same word counts for more than being said at the same time."""
        shared = min(word.end, self.pivot.end) - max(word.start, self.pivot.start)
        whole = max(word.end, self.pivot.end) - min(word.start, self.pivot.start)
        return 2 * (word.text in self.posteriors) + (max(shared, 0) / whole if whole else 0)


def confusion_network(recognition: Recognition) -> tuple[Bin, ...]:
    """Every hypothesis is a path through the bins, and each bin sums to the same as the N-best list."""
    columns: list[_GrowingBin] = []
    for hypothesis in recognition.nbest:
        aligned = list(_align(columns, hypothesis.words))
        for column, word in aligned:
            if word:
                column.posteriors[word.text] += hypothesis.posterior
        columns = [column for column, _ in aligned]
    total = sum(hypothesis.posterior for hypothesis in recognition.nbest)
    return tuple(_bin(column, total) for column in columns)


def _align(columns: Sequence[_GrowingBin], words: Sequence[Word]) -> Iterator[tuple[_GrowingBin, Word | None]]:
    """Pairs words with columns, in order and with the most affinity. A word left over opens a column."""
    best = _best_from(columns, words)
    c = w = 0
    while c < len(columns) or w < len(words):
        if c < len(columns) and w < len(words) and best[c][w] == columns[c].affinity(words[w]) + best[c + 1][w + 1]:
            yield columns[c], words[w]
            c, w = c + 1, w + 1
        elif c < len(columns) and best[c][w] == best[c + 1][w]:
            yield columns[c], None
            c += 1
        else:
            yield _GrowingBin(words[w]), words[w]
            w += 1


def _best_from(columns: Sequence[_GrowingBin], words: Sequence[Word]) -> list[list[float]]:
    """The most affinity to be had from each column and word onwards."""
    best = [[0.0] * (len(words) + 1) for _ in range(len(columns) + 1)]
    for c in reversed(range(len(columns))):
        for w in reversed(range(len(words))):
            best[c][w] = max(columns[c].affinity(words[w]) + best[c + 1][w + 1], best[c + 1][w], best[c][w + 1])
    return best


def _bin(column: _GrowingBin, total: float) -> Bin:
    unsaid = total - sum(column.posteriors.values())
    entries = {**column.posteriors, "": unsaid} if unsaid > 1e-9 else column.posteriors
    return tuple(sorted(entries.items(), key=lambda entry: -entry[1]))
