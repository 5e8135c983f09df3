"""The finite-state tagger that the HVS model is meant to beat: a hidden Markov model with one concept to a state.

It learns from the same annotations by the same EM. With no stack, a value takes the last role that was tagged.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from newsdial.lab.corpus import Chunk, Setup
from newsdial.lab.decoders.abstract import ROOT, Annotated, Filled
from newsdial.lab.decoders.tagging import Lesson
from newsdial.lab.ontology import Network, Ontology
from newsdial.slu.hvs.annotation import Concept
from newsdial.slu.hvs.examples import TrainingSet
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import FINAL, Floats
from newsdial.slu.hvs.training import Counts, flat_start, forward_backward, maximise, smooth
from newsdial.text import Words

_ITERATIONS = 12
# Set by hand; benchmarks.decoders shows the effect.
_MOVE_PRIOR = 0.01


class FlatTagger:
    """Trained when it is made, from abstract annotations alone."""

    def __init__(self, lessons: Sequence[Lesson], ontology: Ontology, setup: Setup) -> None:
        self._annotated = Annotated(lessons, ontology)
        corpus = TrainingSet(self._annotated.examples(_side_by_side))
        # The HVS model lends its output distributions. A table of bigrams takes the place of its shift and push.
        self._model = flat_start(corpus)
        self._moves = np.full((len(corpus.states),) * 2, 1 / len(corpus.states))
        for _ in range(_ITERATIONS):
            counts, moves = self._expect(corpus)
            self._model, self._moves = maximise(self._model, counts), moves / moves.sum(axis=1, keepdims=True)
        self._model = smooth(self._model, counts, corpus.classes)

    def _expect(self, corpus: TrainingSet) -> tuple[Counts, Floats]:
        counts = Counts(np.zeros_like(self._model.shift), np.zeros_like(self._model.output))
        moves = np.full_like(self._moves, _MOVE_PRIOR)
        for batch in corpus.batches:
            source, target, symbols = batch.states[:, :, None], batch.states[:, None, :], batch.symbols[:, :, None]
            emitted = self._model.output[symbols, target] * batch.allowed
            found = forward_backward(np.ones(batch.states.shape), self._moves[source, target], emitted, batch.weights)
            np.add.at(moves, (source, target), found.moves)
            np.add.at(counts.output, (symbols, target), found.visits)
        return counts, moves

    def tag(self, network: Network, /) -> Sequence[Chunk]:
        return self._annotated.tag(network, self._parse)

    def _parse(self, words: Words) -> Iterator[Chunk]:
        roles: list[str] = []
        for concept, span in self._viterbi(words):
            if span.symbol != concept or concept not in self._annotated.usual:
                roles.append(concept)
                continue
            slots = filter(None, (self._annotated.slots.get((role, concept)) for role in reversed(roles)))
            yield Chunk(span.start, span.end, next(slots, self._annotated.usual[concept]))

    def _viterbi(self, words: Words) -> list[tuple[str, Span]]:
        states = self._model.states
        best: list[Floats] = [np.eye(len(states))[states.index[ROOT,]]]
        for end in range(1, len(words) + 1):
            best.append(np.max([self._reached(best, span) for span in self._spans(words[:end])], axis=0))
        path, state = [], states.index[FINAL]
        while words:
            state = int(np.argmax(best[len(words)] * self._moves[:, state]))
            span = max(self._spans(words), key=lambda span: self._reached(best, span)[state])
            path.append((states.stacks[state][:2][-1], span))
            words = words[: span.start]
        return path[::-1]

    def _spans(self, words: Words) -> list[Span]:
        return [Span(len(words) - 1, len(words), words[-1]), *self._annotated.spans(words)]

    def _reached(self, best: Sequence[Floats], span: Span) -> Floats:
        arriving = (best[span.start][:, None] * self._moves).max(axis=0)
        return np.asarray(arriving * self._model.emission(span.symbol) * span.probability)


def _side_by_side(filled: list[Filled]) -> list[Concept]:
    return [*(Concept(role) for role, _ in filled if role), *(value for _, value in filled)]
