"""Tree-augmented naive Bayes. Each feature depends on the act and on one other feature, its parent in a tree:

P(act | x) is proportional to  P(act)  product over i of  P(x_i | x_parent(i), act)
"""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import log_softmax, softmax, xlogy

from newsdial.lab.corpus import ActLabel
from newsdial.slu.hvs.model import Floats, Indices

_FEATURES, _FOR_EACH_ACT = 200, 14  # kept for telling most about the acts as a whole, and about each one
# Set by hand; benchmarks.decoders shows the effect.
_TO_OVERALL, _TO_NAIVE = 0.5, 5.0  # pseudo-counts that pull sparse estimates towards simpler ones
_TEMPERATURES = (1, 1.5, 2, 3, 4, 6, 8)
_HELD_OUT = 5


class Tan:
    """Trained when it is made. Gives a probability for each act that it was trained on."""

    def __init__(self, evidence: Sequence[Collection[str]], acts: Sequence[ActLabel]) -> None:
        self._acts = sorted(set(acts))
        labels = np.array([self._acts.index(act) for act in acts])
        names = sorted(name for name, count in Counter(name for some in evidence for name in some).items() if count > 1)
        self._index = {name: column for column, name in enumerate(names)}
        kept = _telling(self._present(evidence), labels)
        self._index = {names[old]: new for new, old in enumerate(kept)}
        present = self._present(evidence)
        self.parents = _chow_liu(present, labels)
        self._temperature = self._calibrated(present.toarray(), labels)
        self._fit(present.toarray(), labels)

    def classify(self, evidence: Collection[str]) -> dict[ActLabel, float]:
        scores = self._scores(self._present([evidence]).toarray())[0]
        return dict(zip(self._acts, softmax(scores / self._temperature).tolist(), strict=True))

    def _present(self, evidence: Sequence[Collection[str]]) -> csr_array:
        rows = [[self._index[name] for name in some if name in self._index] for some in evidence]
        columns, starts = np.array([c for row in rows for c in row], np.intp), np.cumsum([0, *map(len, rows)])
        return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(self._index)))

    def _cases(self, present: Floats) -> list[Floats]:
        """Whether each feature and its parent are (absent, absent), (present, absent), and so on."""
        parent = present[:, self.parents] * (self.parents >= 0)
        return [(1 - present) * (1 - parent), present * (1 - parent), (1 - present) * parent, present * parent]

    def _fit(self, present: Floats, labels: Indices) -> None:
        members = np.eye(len(self._acts), dtype=np.float32)[labels].T
        sizes = members.sum(axis=1, keepdims=True)
        counts = np.array([members @ case for case in self._cases(present)]).reshape(2, 2, len(members), -1)
        overall = (present.sum(axis=0) + 1) / (len(present) + 2)
        naive = (counts[:, 1].sum(axis=0) + _TO_OVERALL * overall) / (sizes + _TO_OVERALL)
        counts = counts + _TO_NAIVE * np.array([1 - naive.astype(float), naive]).clip(1e-9)
        self._logs = np.log(counts / counts.sum(axis=1, keepdims=True)).reshape(4, len(members), -1)
        self._prior = np.log(sizes[:, 0] + 1)

    def _scores(self, present: Floats) -> Floats:
        terms = (case @ logs.T for case, logs in zip(self._cases(present), self._logs, strict=True))
        return np.asarray(self._prior + sum(terms))

    def _calibrated(self, present: Floats, labels: Indices) -> float:
        """Features overlap more than a tree can say, so the scores are too sure until they are divided by this."""
        held = np.arange(len(labels)) % _HELD_OUT == 0
        self._fit(present[~held], labels[~held])
        scores, truth = self._scores(present[held]), (np.arange(held.sum()), labels[held])
        return max(_TEMPERATURES, key=lambda t: log_softmax(scores / t, axis=1)[truth].sum())


def _information(both: Floats, first: Floats, second: Floats, total: float) -> Floats:
    """The mutual information of two yes-or-no variables, times the total, from how often each and both are so."""
    cells = (both, first - both, second - both, total - first - second + both)
    margins = (first, total - first, second, total - second)
    return np.asarray(sum(xlogy(n, n) for n in cells) - sum(xlogy(n, n) for n in margins) + xlogy(total, total))


def _telling(present: csr_array, labels: Indices) -> list[int]:
    both = np.eye(labels.max() + 1)[labels].T @ present
    gain = _information(both, np.bincount(labels)[:, None].astype(float), both.sum(axis=0), len(labels))
    return sorted({*np.argsort(-gain.sum(axis=0))[:_FEATURES], *np.argsort(-gain)[:, :_FOR_EACH_ACT].ravel()})


def _chow_liu(present: csr_array, labels: Indices) -> Indices:
    """Each feature's parent in the tree with the most mutual information given the act. The root's is -1."""
    if not (size := present.shape[1]):
        return np.zeros(0, np.intp)
    gain = np.zeros((size, size))
    for label in np.unique(labels):
        rows = present[labels == label]
        seen = np.flatnonzero(rows.sum(axis=0))
        both = (rows[:, seen].T @ rows[:, seen]).toarray().astype(float)
        gain[np.ix_(seen, seen)] += _information(both, both.diagonal()[:, None], both.diagonal(), rows.shape[0])
    _, parents = breadth_first_order(minimum_spanning_tree(gain.max() + 1 - gain), 0, directed=False)
    return np.asarray(np.maximum(parents, -1))
