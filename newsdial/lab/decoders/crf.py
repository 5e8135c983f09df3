"""A linear-chain conditional random field with BIO labels, on words or on the bins of a confusion network."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite
from tqdm import tqdm

from newsdial.lab.corpus import Chunk, Setup, bio_chunks, bio_tags
from newsdial.lab.decoders.tagging import Lesson
from newsdial.lab.features import Features, of_bins, prefixed
from newsdial.lab.ontology import Network, Ontology

_ITERATIONS = 60
# Set by hand; benchmarks.decoders shows the effect.
_SETTINGS = {"c1": 0.02, "c2": 0.02, "max_iterations": _ITERATIONS}
_FAINT = 0.02
_WIDEST = 3  # further off, a word counts only for having come before


class _CrfTrainer(pycrfsuite.Trainer):  # type: ignore[misc]
    """Shows CRFsuite's iterations as progress."""

    def __init__(self, progress: tqdm[None]) -> None:
        super().__init__(params=_SETTINGS)
        self._progress = progress

    def message(self, message: str) -> None:
        self._progress.update("Iteration #" in message)


class CrfTagger:
    """Trained when it is made, from a label for each word."""

    def __init__(self, lessons: Sequence[Lesson], ontology: Ontology, setup: Setup) -> None:
        self._ontology, self._window = ontology, min(setup.window, _WIDEST)
        with (
            TemporaryDirectory() as folder,
            tqdm(total=_ITERATIONS, desc="Training the CRF", leave=False, disable=None) as progress,
        ):
            trainer, file = _CrfTrainer(progress), Path(folder) / "model"
            for network, chunks in lessons:
                trainer.append(self._features(network), bio_tags(chunks, len(network)))
            trainer.train(str(file))
            self._model = file.read_bytes()

    def tag(self, network: Network, /) -> Sequence[Chunk]:
        tagger = pycrfsuite.Tagger()
        with tagger.open_inmemory(self._model):
            tags = tagger.tag(self._features(network))
            return list(bio_chunks(tags, [tagger.marginal(tag, at) for at, tag in enumerate(tags)]))

    def _features(self, network: Network) -> list[Features]:
        edge = [{"word=|": 1.0}] * self._window
        bins = [*edge, *of_bins(network, self._ontology), *edge]
        return [self._around(bins, at) for at in range(self._window, len(bins) - self._window)]

    def _around(self, bins: list[Features], at: int) -> Features:
        features = {"bias": 1.0}
        for offset in range(-self._window, self._window + 1):
            features |= prefixed(f"{offset} ", bins[at + offset])
        if self._window:
            for first in range(-min(self._window, 2), 1):
                features |= prefixed(f"{first} ", _pairs(bins[at + first], bins[at + first + 1]))
            # "Arriving" tells what a time is, however long before it comes.
            features |= {f"before {name}": p for some in bins[:at] for name, p in _words(some)}
        return features


def _words(features: Features) -> list[tuple[str, float]]:
    return [(name, value) for name, value in features.items() if name.startswith("word=") and value > _FAINT]


def _pairs(first: Features, second: Features) -> Features:
    return {f"{a} {b}": p * q for (a, p), (b, q) in product(_words(first), _words(second))}
