"""Reads one path of a lattice: where its parts begin, the frame of each, and the HVS parse that fills its slots."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from newsdial.slu.act_classifier import delexicalise
from newsdial.slu.acts import Moment
from newsdial.slu.hvs.annotation import DUMMY
from newsdial.slu.hvs.chart import Chart, ParsedSpan
from newsdial.slu.hvs.lexicon import Span
from newsdial.slu.hvs.model import HvsModel
from newsdial.slu.lexical_classes import ENTITIES, LexicalClasses, words_in_file
from newsdial.slu.model_io import SluModels
from newsdial.slu.network import Weights
from newsdial.slu.tagger import IN_VALUE, OPENS, Segmentation, segmentations
from newsdial.text import Words

# Exponents in the product of experts, fitted by benchmarks.conversation.experts on turns held out of training.
HVS_WEIGHT, WORDS_WEIGHT, MEANING_WEIGHT = 0.13, 0.52, 0.39
_FAMILIAR = 0.9  # a wording that the words alone are so sure of needs no second opinion
FLOOR = 1e-9  # no expert alone can rule a frame out

# In weighing segmentations, from a search on the same turns. The bonus offsets the cost of opening a frame.
_FIT_WEIGHT, _PER_PART = 0.3, 5
_STRAY, _BELONGS, _SURELY = 0.12, 0.6, 0.9  # chances that a word is in a value; benchmarks.language shows the effect
_SUBJECTS = (*ENTITIES, "GENRE", "TOPIC")

FREQUENT = 250  # rarer words are too often one slip from some other real word


class Parser(Protocol):
    """To be `thorough` takes a few milliseconds more."""

    def forget(self) -> None:
        """For when the lexical classes have changed."""

    def segmentations(self, words: Words, moment: Moment, thorough: bool) -> Sequence[tuple[Segmentation, float]]:
        """The ways to cut a turn into parts, with chances that sum to 1."""

    def frames(self, words: Words, moment: Moment, thorough: bool) -> tuple[dict[str, float], float]:
        """A score for each frame of one part, and the chance that it is whole."""

    def parse(self, words: Words, frame: str, thorough: bool) -> Sequence[ParsedSpan]: ...


class HvsParser:
    """A `Parser` that keeps the chart of the words that it has read, so that rival paths share their beginnings."""

    def __init__(self, models: SluModels, values: LexicalClasses) -> None:
        self.chart, self._models = Chart(models.hvs, values.spans), models
        self._with_topics = {stack[0] for stack in models.hvs.states.stacks if stack[-1] == "TOPIC"}
        self._names = lru_cache(1024)(values.names)
        self._classify, self._tag = lru_cache(128)(self._classified), lru_cache(128)(self._tagged)

    def forget(self) -> None:
        self.chart.forget()
        self._names.cache_clear()
        self._classify.cache_clear()
        self._tag.cache_clear()

    def segmentations(self, words: Words, moment: Moment, thorough: bool) -> Sequence[tuple[Segmentation, float]]:
        """The tagger proposes, and each way is weighed by how well its parts fit their frames."""
        ways = segmentations(words, self._tag(words, thorough)[:, OPENS].tolist())
        if len(ways) > 1:
            ways = [(parts, chance * self._fit(parts, moment)) for parts, chance in ways]
        total = sum(chance for _, chance in ways)
        return [(parts, chance / total if total else 1 / len(ways)) for parts, chance in ways]

    def frames(self, words: Words, moment: Moment, thorough: bool) -> tuple[dict[str, float], float]:
        by_words, whole = self._classify(words, moment)
        is_unsure = (
            max(by_words.values()) < _FAMILIAR and len(words) > 2
        )  # a word or two mean their subject, not an act
        by_meaning = self._models.classifier.paraphrases(words) if thorough and is_unsure else {}
        return product_of_experts(self.chart.frames(words), by_words, by_meaning), whole

    def parse(self, words: Words, frame: str, thorough: bool) -> Sequence[ParsedSpan]:
        """Where the HVS model is left to guess whether a word is part of a topic, the tagger decides."""
        steps, in_value = self.chart.best_parse(words, frame), self._tag(words, thorough)[:, IN_VALUE]
        if frame not in self._with_topics:
            return steps
        trimmed = [piece for step in steps for piece in _trimmed(step, words, in_value > _STRAY)]
        return _with_leftovers(trimmed, in_value)

    def _tagged(self, words: Words, thorough: bool) -> Weights:
        return self._models.tagger.tag(words, delexicalise(words, self._names, keeps_length=True), thorough)

    def _classified(self, words: Words, moment: Moment) -> tuple[dict[str, float], float]:
        return self._models.classifier.classify(words, delexicalise(words, self._names), moment)

    def _fit(self, parts: Segmentation, moment: Moment) -> float:
        fit = 1.0
        for number, words in enumerate(parts, 1):
            parsed, (by_words, _) = self.chart.frames(words, number == len(parts)), self._classify(words, moment)
            fit *= _PER_PART * sum(parsed.get(frame, 0) ** _FIT_WEIGHT * chance for frame, chance in by_words.items())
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


def _with_leftovers(steps: Sequence[ParsedSpan], in_value: Weights) -> list[ParsedSpan]:
    """A word that looks like part of a value becomes a topic, with any subject beside it.

    So "global warming" is not the World section.
    """
    joined: list[ParsedSpan] = []
    is_open = False  # the last step is such a topic
    for step in steps:
        span, top = step.span, step.stack[-1]
        is_found = span.symbol != top and in_value[span.start] > (_BELONGS if step.is_novel else _SURELY)
        last = joined[-1] if joined and joined[-1].span.symbol in _SUBJECTS else None
        if last and (is_found or (is_open and span.symbol in _SUBJECTS)):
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
