"""Reads one path of a lattice: where its parts begin, the frame of each, and the HVS parse that fills its slots."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from newsdial.language import word_set
from newsdial.slu.act_classifier import Opinion, delexicalise
from newsdial.slu.acts import Moment
from newsdial.slu.hvs.annotation import DUMMY
from newsdial.slu.hvs.chart import Chart, ParsedSpan
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import HvsModel
from newsdial.slu.lexical_classes import ENTITIES, LexicalClasses, words_in_file
from newsdial.slu.model_io import SluModels
from newsdial.slu.network import Weights, sigmoid
from newsdial.slu.tagger import IN_VALUE, OPENS, segmentations
from newsdial.slu.transformer_tagger import FRAMES, load_transformer_tagger
from newsdial.text import Words

# Exponents in the product of experts, the best of a few tried on turns held out of training.
HVS_WEIGHT, WORDS_WEIGHT, MEANING_WEIGHT = 0.1, 0.3, 0.8
_TAGGER_WEIGHT, _TRANSFORMER_WEIGHT = 0.2, 0.9  # of their log odds
FLOOR = 1e-9  # no expert alone can rule a frame out

# In weighing segmentations, from a search on the same turns. The bonus offsets the cost of opening a frame.
_FIT_WEIGHT, _PER_PART, _DISCORD_WEIGHT = 0.3, 5, 0.5
_STRAY, _BELONGS, _SURELY = 0.12, 0.6, 0.9  # chances that a word is in a value; benchmarks.language shows the effect
_SUBJECTS = (*ENTITIES, "GENRE", "TOPIC")
_NO_TOPIC = words_in_file("function-words.txt") | word_set("search.filler") | word_set("search.vague")

FREQUENT = 250  # rarer words are too often one slip from some other real word


class Part(NamedTuple):
    """Some words of a turn, and what the taggers made of them within it."""

    words: Words
    in_value: Weights  # for each word, the chance that it is in a slot's value
    by_meaning: dict[str, float]  # the transformer's probability of each frame; empty if it was not asked
    discord: float  # how far it gives these words different frames

    @classmethod
    def untagged(cls, words: Words) -> Self:
        return cls(words, np.zeros(len(words), np.float32), {}, 0.0)


class Parser(Protocol):
    def forget(self) -> None:
        """For when the lexical classes have changed."""

    def segmentations(self, words: Words, moment: Moment) -> Sequence[tuple[Sequence[Part], float]]:
        """The ways to cut a turn into parts, with chances that sum to 1."""

    def frames(self, part: Part, moment: Moment) -> tuple[dict[str, float], float]:
        """A score for each frame, and the chance that the part is whole."""

    def parse(self, part: Part, frame: str) -> Sequence[ParsedSpan]: ...


class HvsParser:
    """A `Parser` that keeps the chart of the words that it has read, so that rival paths share their beginnings."""

    def __init__(self, models: SluModels, values: LexicalClasses) -> None:
        self.chart, self._models = Chart(models.hvs, values.spans), models
        self._with_topics = {stack[0] for stack in models.hvs.states.stacks if stack[-1] == "TOPIC"}
        self._names = lru_cache(1024)(values.names)
        self._classify = lru_cache(128)(self._classified)

    def forget(self) -> None:
        self.chart.forget()
        self._names.cache_clear()
        self._classify.cache_clear()

    def segmentations(self, words: Words, moment: Moment) -> Sequence[tuple[Sequence[Part], float]]:
        """The taggers propose, and each way is weighed by how well its parts fit their frames."""
        odds = self._models.tagger.scores(delexicalise(words, self._names, keeps_length=True))
        if transformer := self._classify(words, moment).added < 0.5 and load_transformer_tagger():
            scores = transformer.scores(words, moment)
            odds = _TAGGER_WEIGHT * odds + _TRANSFORMER_WEIGHT * scores[:, :FRAMES]
        chances = sigmoid(odds)
        chances[[" " in word for word in words], IN_VALUE] = 1  # a quotation from a headline

        def part(at: slice) -> Part:
            return Part(
                words[at], chances[at, IN_VALUE], *(transformer.frames(scores[at]) if transformer else ({}, 0.0))
            )

        ways = [(list(map(part, cuts)), chance) for cuts, chance in segmentations(chances[:, OPENS].tolist())]
        if len(ways) > 1:
            ways = [(parts, chance * self._fit(parts, moment)) for parts, chance in ways]
        total = sum(chance for _, chance in ways)
        return [(parts, chance / total if total else 1 / len(ways)) for parts, chance in ways]

    def frames(self, part: Part, moment: Moment) -> tuple[dict[str, float], float]:
        by_words, whole, added = self._classify(part.words, moment)
        by_meaning = part.by_meaning if added < 0.5 else {}
        return product_of_experts(self.chart.frames(part.words), by_words, by_meaning), whole

    def parse(self, part: Part, frame: str) -> Sequence[ParsedSpan]:
        """Where the HVS model is left to guess whether a word is part of a topic, the taggers decide."""
        steps = self.chart.best_parse(part.words, frame)
        if frame not in self._with_topics:
            return steps
        trimmed = [piece for step in steps for piece in _trimmed(step, part.words, part.in_value > _STRAY)]
        return _with_leftovers(trimmed, part)

    def _classified(self, words: Words, moment: Moment) -> Opinion:
        return self._models.classifier.classify(words, delexicalise(words, self._names), moment)

    def _fit(self, parts: Sequence[Part], moment: Moment) -> float:
        fit = 1.0
        for number, (words, _, _, discord) in enumerate(parts, 1):
            parsed, (by_words, *_) = self.chart.frames(words, number == len(parts)), self._classify(words, moment)
            fit *= _PER_PART * sum(parsed.get(frame, 0) ** _FIT_WEIGHT * chance for frame, chance in by_words.items())
            fit *= math.exp(-_DISCORD_WEIGHT * discord)
        return fit


def _trimmed(step: ParsedSpan, words: Words, may_belong: NDArray[np.bool_]) -> list[ParsedSpan]:
    """A topic without the stray words at its ends, which become leftovers: "the lawsuit, obviously"."""
    span = step.span
    if span.symbol != "TOPIC":
        return [step]
    kept = [at for at in range(span.start, span.end) if may_belong[at]]
    inside = range(kept[0], kept[-1] + 1) if kept else range(0)
    strays = (at for at in range(span.start, span.end) if at not in inside)
    steps = [ParsedSpan((*step.stack[:-1], DUMMY), Span(at, at + 1, words[at]), is_novel=True) for at in strays]
    steps += [step._replace(span=span._replace(start=inside.start, end=inside.stop))] if kept else []
    return sorted(steps, key=lambda step: step.span)


def _with_leftovers(steps: Sequence[ParsedSpan], part: Part) -> list[ParsedSpan]:
    """A word that looks like part of a value becomes a topic, with any subject beside it.

    So "global warming" is not the World section, and "the king's brother" is not the king.
    """
    joined: list[ParsedSpan] = []
    is_open = False  # the last step is such a topic
    for step in steps:
        span, top = step.span, step.stack[-1]
        last = joined[-1] if joined and joined[-1].span.symbol in _SUBJECTS else None
        is_owned = last and part.words[span.start - 1].endswith("'s") and part.words[span.start] not in _NO_TOPIC
        is_likely = part.in_value[span.start] > (_BELONGS if step.is_novel else _SURELY)
        is_found = span.symbol != top and bool(is_likely or is_owned)
        is_compound = last and (last.span.symbol, span.symbol) == ("GENRE", "TOPIC")
        if last and (is_found or is_compound or (is_open and span.symbol in _SUBJECTS)):
            joined[-1] = ParsedSpan((*last.stack[:-1], "TOPIC"), Span(last.span.start, span.end, "TOPIC"))
        elif is_found:
            joined.append(ParsedSpan((*step.stack[:-1], "TOPIC"), Span(span.start, span.end, "TOPIC")))
        else:
            joined.append(step)
        is_open = is_found and joined[-1].span.symbol == "TOPIC"
    return joined


def product_of_experts(
    parsed: dict[str, float], by_words: dict[str, float], by_meaning: dict[str, float]
) -> dict[str, float]:
    """With no opinion by meaning, the words have its weight too."""
    total = sum(parsed.values()) or 1
    return {
        frame: (parsed[frame] / total + FLOOR) ** HVS_WEIGHT
        * (chance + FLOOR) ** WORDS_WEIGHT
        * (by_meaning.get(frame, chance) + FLOOR) ** MEANING_WEIGHT
        for frame, chance in by_words.items()
        if parsed.get(frame)
    }


def spellings(model: HvsModel) -> dict[str, str]:
    """What each slip should have been."""
    symbols = list(model.vocabulary)
    frequent = (symbols[w] for w in np.argsort(-model.background, kind="stable")[:FREQUENT])
    contractions = sorted(word for word in words_in_file("function-words.txt") if "'" in word)
    mended = {slip: word for word in frequent if word.isalpha() for slip in _slips(word)}
    mended |= {word.replace("'", ""): word for word in contractions if len(word) > 4}
    return {slip: word for slip, word in mended.items() if slip not in model.vocabulary}


def _slips(word: str) -> Iterator[str]:
    """Two inner letters swapped, or in a long word one left out."""
    for at in range(1, len(word) - 1):
        if len(word) > 3 or word == "the":
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if len(word) > 7:
            yield word[:at] + word[at + 1 :]
