"""The semantic tuple classifier: one linear SVM for each concept, against the rest.

A value that the words mention is judged by its slot's SVM, on delexicalised n-grams, so even a value that training
never saw can be found. Acts, and common values that were misheard, have SVMs of their own on the plain n-grams.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence

import numpy as np
from scipy.special import expit, log_expit, softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC
from tqdm import tqdm

from newsdial.lab.corpus import Corpus, Decoded, Heard, Pair, Setup
from newsdial.lab.features import Features, delexicalised, ngrams, prefixed
from newsdial.lab.ontology import Network
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import Floats

_FOLDS = 3
# Set by hand; benchmarks.decoders shows the effect.
_COST = 0.1
_COMMON = 20  # a value needs so many examples to have an SVM of its own
_FAINT = 0.002


class OneVersusRest[Label: Hashable]:
    """Each score goes through a sigmoid that was fitted on held-out folds. That is linear too, so it is folded in."""

    def __init__(self, cases: Sequence[Features], truths: Sequence[Collection[Label]]) -> None:
        counts = Counter(label for truth in truths for label in truth)
        self.labels = sorted((label for label, count in counts.items() if count >= _FOLDS), key=str)
        vectoriser = DictVectorizer()
        inputs = vectoriser.fit_transform([{**case, "": 1} for case in cases] or [{"": 1}])
        inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)  # liblinear's
        self._index: dict[str, int] = vectoriser.vocabulary_
        self._weights = np.zeros((len(self._index), len(self.labels)), np.float32)
        for column, label in enumerate(tqdm(self.labels, "Training SVMs", leave=False, disable=None)):
            truth = np.array([label in truth for truth in truths])
            if (~truth).sum() < _FOLDS:
                self._weights[self._index[""], column] = np.log((truth.sum() + 1) / ((~truth).sum() + 1))
                continue
            svm = LinearSVC(C=_COST, dual=True, tol=0.01, max_iter=5000, random_state=0)
            (fitted,) = (
                CalibratedClassifierCV(svm, cv=_FOLDS, ensemble=False).fit(inputs, truth).calibrated_classifiers_
            )
            (sigmoid,) = fitted.calibrators
            self._weights[:, column] = -sigmoid.a_ * fitted.estimator.coef_[0]
            self._weights[self._index[""], column] -= sigmoid.a_ * fitted.estimator.intercept_[0] + sigmoid.b_

    def log_odds(self, case: Features) -> Floats:
        known = {self._index[name]: value for name, value in {**case, "": 1}.items() if name in self._index}
        return np.asarray(np.array(list(known.values())) @ self._weights[list(known)])

    def chances(self, case: Features) -> dict[Label, float]:
        return dict(zip(self.labels, expit(self.log_odds(case)).tolist(), strict=True))


class TupleClassifier:
    """Trained when it is made. It needs no alignment of words with concepts."""

    def __init__(self, corpus: Corpus, setup: Setup) -> None:
        self._setup, self._ontology = setup, corpus.values()
        plain = [self._plain(utterance.heard) for utterance in corpus.train]
        self._acts = OneVersusRest(plain, [utterance.act for utterance in corpus.train])
        self._act_types = sorted({u.act for u in corpus.train if {*u.act} <= {*self._acts.labels}}) or [()]
        self._members = np.array([[label in act for label in self._acts.labels] for act in self._act_types])

        counts = Counter(pair for u in corpus.train for pair in u.pairs if not self._ontology.is_open)
        self._values = OneVersusRest(plain, [{p for p in u.pairs if counts[p] >= _COMMON} for u in corpus.train])

        mentioned = [(u, *found) for u in corpus.train for found in self._mentioned(u.heard).items()]
        slots = [{pair.slot for pair in u.pairs if pair.value == value} for u, value, _ in mentioned]
        self._slots = OneVersusRest([features for _, _, features in mentioned], slots)

    def decode(self, heard: Heard, /) -> Decoded:
        plain = self._plain(heard)
        pairs = self._values.chances(plain)
        for value, features in self._mentioned(heard).items():
            pairs |= {Pair(slot, value): chance for slot, chance in self._slots.chances(features).items()}
        # Only concepts that training saw together may make an act.
        odds = self._acts.log_odds(plain)
        acts = softmax(np.where(self._members, log_expit(odds), log_expit(-odds)).sum(axis=1))
        likely = {pair: chance for pair, chance in pairs.items() if chance > _FAINT}
        return Decoded(dict(zip(self._act_types, acts.tolist(), strict=True)), likely)

    def _plain(self, heard: Heard) -> Features:
        return ngrams(heard.views(self._setup.input)) | self._setup.context_of(heard)

    def _mentioned(self, heard: Heard) -> dict[str, Features]:
        """For each value that is mentioned, the features of the utterance with that value hidden."""
        views: dict[str, list[tuple[Network, float]]] = defaultdict(list)
        about: dict[str, Features] = defaultdict(lambda: defaultdict(float))
        for network, weight in heard.views(self._setup.input):
            mentions = self._ontology.mentions(network)
            for value, mention in {m.value: m for m in sorted(mentions, key=lambda m: m.probability)}.items():
                views[value].append((delexicalised(network, mention), weight))
                for name in _about(mention, mentions):
                    about[value][name] += weight * mention.probability
        context = self._setup.context_of(heard)
        return {value: _joined(about[value], ngrams(some) | context) for value, some in views.items()}


def _about(mention: Span, mentions: Sequence[Span]) -> set[str]:
    """Its classes, and whether it is only part of a longer value, as "new york" is of "new york city"."""
    around = (other for other in mentions if other.start <= mention.start and mention.end <= other.end)
    return {f"{'class' if other.value == mention.value else 'within'} {other.symbol}" for other in around}


def _joined(about: Features, words: Features) -> Features:
    """The words count apart for each class, since a linear SVM cannot join the two itself."""
    kinds = sorted(name for name in about if name.startswith("class"))
    sure = {f"{name} surely": value**2 for name, value in about.items()}
    return {**about, **sure, **words, **prefixed(f"{kinds} ", words)}
