"""Lets a listener talk to any of the lab's decoders. Only the reading of one path differs from the product's."""

import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from newsdial.lab.corpora.news import read_all
from newsdial.lab.corpus import Heard, LabDecoder, Setup
from newsdial.lab.decoders import train
from newsdial.slu.act_classifier import ActClassifier, delexicalise
from newsdial.slu.acts import Moment
from newsdial.slu.decoder import LatticeDecoder
from newsdial.slu.hvs.chart import ParsedSpan
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.lexical_classes import ENTITIES, LexicalClasses, class_names
from newsdial.slu.model_io import load as load_shipped
from newsdial.slu.parser import Part, spellings
from newsdial.text import Words

# What a decoder is shown in place of a name, which may be newer than its training.
_STAND_INS = {"MAGAZINE": "bbc"} | dict.fromkeys(ENTITIES, "somename")


def load(name: str, home: Path | None) -> LatticeDecoder:
    print(f"Training the {name} decoder on the phrasings. This can take a minute.", file=sys.stderr)
    return talking_to(train(name, read_all(home), Setup()), home)


def talking_to(decoder: LabDecoder, home: Path | None) -> LatticeDecoder:
    shipped = load_shipped(None, print)
    values = LexicalClasses(class_names(home), shipped.classifier.index)
    return LatticeDecoder(LabParser(decoder, values, shipped.classifier), values, spellings(shipped.hvs))


class LabParser:
    """A `Parser` that asks one of the lab's decoders."""

    def __init__(self, decoder: LabDecoder, values: LexicalClasses, classifier: ActClassifier) -> None:
        """The `classifier` only says whether the speaker has finished, which no corpus here teaches."""
        self._values, self._classifier = values, classifier
        self._decode = lru_cache(maxsize=1)(lambda shown: decoder.decode(Heard.typed(shown)))

    def forget(self) -> None:
        """Nothing that it keeps depends on today's names."""

    def segmentations(self, words: Words, moment: Moment) -> list[tuple[list[Part], float]]:
        """These decoders find one act in an utterance."""
        return [([Part.untagged(words)], 1.0)]

    def frames(self, part: Part, moment: Moment) -> tuple[dict[str, float], float]:
        words = part.words
        acts = self._decode(tuple(span.symbol for span in self._shown(words))).acts
        whole = self._classifier.classify(words, delexicalise(words, self._values.names), moment).whole
        return {frame: chance for (frame,), chance in acts.items()}, whole

    def parse(self, part: Part, frame: str) -> Sequence[ParsedSpan]:
        words, shown = part.words, self._shown(part.words)
        symbols, steps = tuple(span.symbol for span in shown), []
        for slot, value in sorted(self._decode(symbols).best_pairs):
            *roles, kind = slot.split(".")
            for start, end in _places(tuple(value.split()), symbols):
                span = self._valued(words[: shown[end - 1].end], shown[start].start, kind)
                steps.append(ParsedSpan((frame, *roles, span.symbol), span))
        return sorted(steps, key=lambda step: step.span)

    def _shown(self, words: Words) -> list[Span]:
        """The words as the decoder sees them. Each stand-in is its own word, so that it can be found again."""
        if not words:
            return []
        names = (span for span in self._values.names(words) if span.symbol in _STAND_INS)
        last = Span(len(words) - 1, len(words), words[-1])
        if name := min(names, key=lambda span: (span.start, -span.probability), default=None):
            last = name._replace(symbol=_STAND_INS[name.symbol] + "x" * name.start * (name.symbol in ENTITIES))
        return [*self._shown(words[: last.start]), last]

    def _valued(self, words: Words, start: int, kind: str) -> Span:
        """The words from `start` on, as a value of the ontology or of today's news if they are one."""
        kinds = (kind, *ENTITIES, "GENRE", "MAGAZINE") if kind in ("TOPIC", "OUTLET") else (kind,)
        named = (span for span in self._values.names(words) if span.start == start and span.symbol in kinds)
        unnamed = Span(start, len(words), "OUTLET" if kind in ("MAGAZINE", "OUTLET") else "TOPIC")
        return max(named, key=lambda span: span.probability, default=unnamed)


def _places(run: Words, words: Words) -> Iterator[tuple[int, int]]:
    return ((at, at + len(run)) for at in range(len(words)) if run and words[at : at + len(run)] == run)
