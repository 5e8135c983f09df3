"""Lets a listener talk to any of the lab's decoders. Only the reading of one path differs from the product's."""

import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from newsdial.lab.corpora.news import read_all
from newsdial.lab.corpus import Heard, Pair
from newsdial.lab.decoders import train
from newsdial.lab.decoders.interface import Decoder, Setup
from newsdial.slu.classes import ENTITIES, class_names
from newsdial.slu.decoder import LatticeDecoder
from newsdial.slu.detector import Detector
from newsdial.slu.hvs.lexicon import Span, Words
from newsdial.slu.hvs.search import Step
from newsdial.slu.trained import load as load_shipped
from newsdial.slu.typos import spellings
from newsdial.slu.values import Values


def load(name: str, home: Path | None) -> LatticeDecoder:
    print(f"Training the {name} decoder on the phrasings. This can take a minute.", file=sys.stderr)
    return talking_to(train(name, read_all(home), Setup()), home)


def talking_to(decoder: Decoder, home: Path | None) -> LatticeDecoder:
    shipped = load_shipped(home)
    values = Values(class_names(home), shipped.detector.index)
    return LatticeDecoder(LabParser(decoder, values, shipped.detector), values, spellings(shipped.hvs))


class LabParser:
    def __init__(self, decoder: Decoder, values: Values, detector: Detector) -> None:
        """The `detector` only says whether the speaker has finished, which no corpus here teaches."""
        self._values, self._detector = values, detector
        self._decode = lru_cache(maxsize=1)(lambda words: decoder.decode(Heard.typed(words)))

    def forget(self) -> None:
        """Nothing that it keeps depends on today's names."""

    def frames(self, words: Words) -> tuple[dict[str, float], float]:
        acts = self._decode(words).acts
        return {frame: chance for (frame,), chance in acts.items()}, self._detector.judge(words, self._values.names)[1]

    def parse(self, words: Words, frame: str) -> Sequence[Step]:
        pairs = self._decode(words).best_pairs
        steps = (step for pair in pairs for step in self._placed(pair, words, frame))
        return sorted(steps, key=lambda step: step.span)

    def _placed(self, pair: Pair, words: Words, frame: str) -> Iterator[Step]:
        """The slot's words, as a value of the ontology or of today's news if they are one."""
        *roles, kind = pair.slot.split(".")
        length = len(pair.value.split())
        for end in [end for end in range(len(words) + 1) if " ".join(words[end - length : end]) == pair.value][:1]:
            kinds = (kind, *ENTITIES, "GENRE", "MAGAZINE") if kind in ("TOPIC", "OUTLET") else (kind,)
            named = (s for s in self._values.names(words[:end]) if s.start == end - length and s.symbol in kinds)
            unnamed = Span(end - length, end, "OUTLET" if kind in ("MAGAZINE", "OUTLET") else "TOPIC")
            span = max(named, key=lambda span: span.probability, default=unnamed)
            yield Step((frame, *roles, span.symbol), span)
