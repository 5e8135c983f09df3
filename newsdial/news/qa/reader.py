"""Finds the sentence that answers a question. Saying nothing is better than quoting the wrong one.

A reader trained on SQuAD 2.0 marks the likeliest span of a passage, or none. A reranker trained on QNLI judges whether
a sentence holds the answer. A logistic model turns their scores into the chance that the sentence answers.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nlargest
from itertools import accumulate, dropwhile, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from newsdial import models
from newsdial.encoder import Transformer
from newsdial.language import word_set
from newsdial.news.qa.answer_types import is_misfit, novelty, tells_of_another_fate, wants_figure
from newsdial.news.qa.retrieval import Passage, Reach
from newsdial.news.search.terms import is_common, tokens
from newsdial.news.stories import Answer, Inquiry, Story
from newsdial.text import words

_LONGEST_QUESTION, _LONGEST_SENTENCE, _LONGEST_SPAN, _LONGEST_INPUT = 48, 160, 30, 500  # tokens
_RERANKED = 3  # sentences at each reach
_AROUND = word_set("search.around_a_question")
_POLAR = word_set("search.polar_openers")
_WH = word_set("search.question_words")
_MODELS = (models.READER, models.RERANKER)
_LOADING = threading.Lock()


class Signs(NamedTuple):
    """What speaks for a sentence."""

    span: float  # how far its best span outscores "no answer"
    reranked: float
    is_misfit: float
    novelty: float
    held: float
    is_title: float
    is_outside: float  # of the story in focus
    is_elsewhere: float
    unlikeness: float  # to it
    strangeness: float  # of its names
    bias: float = 1


# Fitted by benchmarks.conversation.answers, for questions that ask who or what and for those that ask whether.
WEIGHTS = {
    False: Signs(0.1, 0.32, -0.94, 1.23, -0.08, -0.97, -0.37, -3.84, -2.53, -1.01, -0.82),
    True: Signs(0.1, 0.24, 0.0, -0.81, 1.13, -0.75, -1.76, -1.92, -0.46, -0.4, -0.17),
}
_SURE = 0.45
_DESCRIBES = 0.2  # any sentence with a name in it tells something of its bearer
_SEARCHED = 0.6  # off the log odds of such a sentence; chosen on the tuning half of benchmarks.search
_SETTLED = 0.75  # nothing farther from the focus is read
_ON_THE_SUBJECT = 0.75  # the share of the question's words that makes a story worth offering


class Candidate(NamedTuple):
    passage: Passage
    sentence: str
    span: str
    signs: Signs
    is_polar: bool

    @property
    def is_searched(self) -> bool:
        """The question found the story by itself, so the listener has nothing to weigh a doubtful answer against."""
        return self.passage.reach >= Reach.NEARBY and self.passage.is_named

    @property
    def chance(self) -> float:
        return 1 / (1 + math.exp(_SEARCHED * self.is_searched - np.dot(WEIGHTS[self.is_polar], self.signs)))


class Reader:
    """Safe on several threads."""

    def __init__(self, reader: Path, reranker: Path) -> None:
        self._reader, self._reranker = (Transformer(f / "model.onnx", f / "tokenizer.json") for f in (reader, reranker))

    def answer(self, inquiry: Inquiry, passages: Sequence[Passage]) -> Answer:
        question = inquiry.question
        is_figure, found = wants_figure(question), list[Candidate]()
        for reach, some in groupby(passages, key=lambda passage: passage.reach):
            is_settled = any(candidate.chance >= _SETTLED for candidate in found)
            if not is_settled or (is_figure and reach == Reach.EVENT):
                found += self.candidates(question, list(some))
        best = max(found, key=lambda candidate: candidate.chance, default=None)
        if best is None or best.chance < (_DESCRIBES if inquiry.mentioning else _SURE):
            return Answer(story=_about(passages))
        best = _newest(best, found) if is_figure else best
        return Answer(best.sentence, best.passage.story, best.span)

    def candidates(self, question: str, passages: Sequence[Passage]) -> Iterator[Candidate]:
        """The few sentences with the best spans."""
        said = _bare(question)
        read = [
            (score, span, passage, number)
            for passage in passages
            for number, (score, span) in enumerate(self._spans(_written(said, passage), passage.sentences))
            if not (
                passage.sentences[number].endswith("?") or tells_of_another_fate(question, passage.sentences[number])
            )
        ]
        for score, span, passage, number in nlargest(_RERANKED, read, key=lambda found: found[0]):
            sentence, reach = passage.sentences[number], passage.reach
            signs = Signs(
                span=score,
                reranked=self._reranked(_written(said, passage), sentence),
                is_misfit=is_misfit(question, span),
                novelty=novelty(question, span),
                held=passage.held[number],
                is_title=number == 0,
                is_outside=reach in (Reach.EVENT, Reach.ELSEWHERE),
                is_elsewhere=reach == Reach.ELSEWHERE,
                unlikeness=1 - passage.likeness,
                strangeness=1 - passage.kinship,
            )
            yield Candidate(passage, sentence, span, signs, said[0] in _POLAR and _WH.isdisjoint(said))

    def _spans(self, question: str, sentences: Sequence[str]) -> Iterator[tuple[float, str]]:
        opener, *asked, closer = self._reader.tokens(question)
        pieces = [[opener, *asked[-_LONGEST_QUESTION:], closer, closer]]
        for number, sentence in enumerate(sentences):
            stopped = sentence + "." * sentence[-1].isalnum()
            pieces.append(self._reader.tokens(" " * bool(number) + stopped)[1:-1][:_LONGEST_SENTENCE])
        read = [token for piece in pieces for token in piece][:_LONGEST_INPUT]
        starts, ends = self._reader.run([*read, closer]).T
        for first, last in pairwise(edge for edge in accumulate(map(len, pieces)) if edge < len(starts)):
            scores = starts[first:last, None] + ends[None, first:last]
            is_span = np.triu(np.tril(np.ones_like(scores, bool), _LONGEST_SPAN))
            start, end = np.unravel_index(np.argmax(np.where(is_span, scores, -np.inf)), scores.shape)
            yield float(scores[start, end] - starts[0] - ends[0]), self._reader.text(read[first:][start : end + 1])

    def _reranked(self, question: str, sentence: str) -> float:
        opener, *asked, closer = self._reranker.tokens(question)
        told = self._reranker.tokens(sentence)[1:-1][:_LONGEST_SENTENCE]
        return float(self._reranker.run([opener, *asked[-_LONGEST_QUESTION:], closer, closer, *told, closer])[0, 0])


def is_installed() -> bool:
    return all(model.is_whole() for model in _MODELS)


def install() -> Iterator[Path]:
    return (model.install() for model in _MODELS)


def load_reader() -> Reader:
    """Downloads the models if need be. A second caller waits for the first."""
    with _LOADING:
        return _load(*install())


_load = cache(Reader)


def _bare(question: str) -> list[str]:
    """Without "oh and do you know" and "please", which neither model has met."""
    said = list(dropwhile(_AROUND.__contains__, words(question)))
    opening = next((at for at, word in enumerate(said[:5]) if word in _WH), 0)
    said = said[opening:] if {"know", "tell", "say", "wonder"}.intersection(said[:opening]) else said
    return list(dropwhile(_AROUND.__contains__, said[::-1]))[::-1] or ["what"]


def _written(said: Sequence[str], passage: Passage) -> str:
    """With capitals for the passage's names, as the reader saw questions in training."""
    names = {token.lower(): token for token in tokens(" ".join(passage.sentences)) if not is_common(token)}
    text = " ".join(names.get(word, word) for word in said)
    return f"{text[0].upper()}{text[1:]}?"


def _newest(best: Candidate, found: Sequence[Candidate]) -> Candidate:
    """A toll rises, so of the reports of one event that give the figure, the latest is right."""
    is_near = best.passage.reach <= Reach.EVENT
    rivals = (c for c in found if c is best or (c.chance >= _SURE and (c.passage.reach <= Reach.EVENT) == is_near))
    return max(rivals, key=lambda candidate: (candidate.passage.story.published, candidate.chance))


def _about(passages: Sequence[Passage]) -> Story | None:
    """The story that the question was about, when it is clearly none of those in focus."""
    if any(passage.reach <= Reach.EVENT for passage in passages):
        return None
    return next(
        (passage.story for passage in passages if passage.is_named and passage.held_by_all >= _ON_THE_SUBJECT), None
    )
