"""Finds the sentence that answers a question. A wrong one must not be quoted as if it were sure.

A reader, trained on SQuAD 2.0 and tuned on listeners' questions, marks the likeliest span of a passage, or none. A
logistic model turns its score, and where the sentence stands, into the chance that the sentence answers.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsdial import models
from newsdial.encoder import Tokeniser, Transformer
from newsdial.news.qa.answer_types import asks_again, fates, is_misfit, wants_figure
from newsdial.news.qa.retrieval import Passage, Reach
from newsdial.news.search.terms import is_common, tokens
from newsdial.news.stories import Answer, Inquiry, Story
from newsdial.text import words

_LONGEST_QUESTION, _LONGEST_SENTENCE, _LONGEST_SPAN, _LONGEST_INPUT = 48, 160, 30, 500  # tokens
_LOADING = threading.Lock()


class Signs(NamedTuple):
    """What speaks for a sentence."""

    span: float  # how far its best span outscores "no answer"
    is_misfit: float
    unlikeness: float  # to the story in focus
    strangeness: float  # of its words, beside that headline
    is_heard_headline: float  # it fits many questions, but the listener would hardly ask what it has just told them
    wants_figure: float  # a figure of the right kind is seldom there by chance
    asks_again: float  # "how many did you say?"
    is_searched: float  # the question found the story by itself
    bias: float = 1


WEIGHTS = Signs(0.59, -0.86, -1.28, -0.53, -1.56, 1.13, 0.76, -1.64, -0.51)  # from benchmarks.conversation.answers
_SURE = 0.7  # on those questions, one in twenty is then answered wrongly
_LIKELY, _POSSIBLE = 0.5, 0.25  # the second is the least for a sentence to be offered, with its doubt
_SETTLED = 0.9  # nothing farther from the focus is read
_SAME_TOLL, _FAINT = 0.65, -2  # a report so like the focus gives its toll, unless the span scores even lower
_ON_THE_SUBJECT = 0.75  # the share of the question's words that makes a story worth offering


class Candidate(NamedTuple):
    passage: Passage
    sentence: str
    span: str
    signs: Signs

    @property
    def chance(self) -> float:
        return 1 / (1 + math.exp(-np.dot(WEIGHTS, self.signs)))


class Reader:
    """Safe on several threads."""

    def __init__(self, folder: Path) -> None:
        self._model = Transformer(folder / "model.onnx", folder / "tokenizer.json")

    def answer(self, inquiry: Inquiry, passages: Sequence[Passage]) -> Answer:
        is_figure, found = wants_figure(inquiry.question), list[Candidate]()
        for reach, some in groupby(passages, key=lambda passage: passage.reach):
            is_settled = any(candidate.chance >= _SETTLED for candidate in found)
            if not is_settled or (is_figure and reach == Reach.EVENT):
                found += (candidate for passage in some for candidate in self.candidates(inquiry, passage))
        best = max(found, key=lambda candidate: candidate.chance, default=None)
        if best is None or best.chance < _POSSIBLE:
            return Answer(story=_about(passages))
        newest = _newest(inquiry.question, best, found) if is_figure else best
        return Answer(newest.sentence, newest.passage.story, newest.span, best.chance >= _SURE)

    def candidates(self, inquiry: Inquiry, passage: Passage) -> Iterator[Candidate]:
        question, focus, tokeniser = inquiry.question, inquiry.story, self._model.tokeniser
        heard = focus.title if focus and passage.reach == Reach.EVENT else ""
        given = reader_input(tokeniser, question, heard, passage.sentences)
        scores = self._model.run(given.tokens)
        for sentence, place in zip(passage.sentences, given.sentences, strict=False):
            if (sentence == passage.story.title and sentence.endswith("?")) or fates(question, sentence) < 0:
                continue
            span = tokeniser.text(given.tokens[place.start :][_best_span(scores[place])])
            signs = Signs(
                span=float(np.mean(np.logaddexp.reduce(scores[place]) - scores[0])),
                is_misfit=is_misfit(question, span),
                unlikeness=1 - passage.likeness,
                strangeness=1 - passage.kinship,
                is_heard_headline=passage.reach == Reach.FOCUS and sentence == passage.story.title,
                wants_figure=wants_figure(question),
                asks_again=asks_again(question),
                is_searched=passage.reach == Reach.NEARBY and passage.is_named,
            )
            yield Candidate(passage, sentence, span, signs)


def _best_span(scores: NDArray[np.float32]) -> slice:
    """`scores` is [token, start or end]."""
    pairs = scores[:, None, 0] + scores[None, :, 1]
    is_span = np.triu(np.tril(np.ones_like(pairs, bool), _LONGEST_SPAN))
    start, end = np.unravel_index(np.argmax(np.where(is_span, pairs, -np.inf)), pairs.shape)
    return slice(start, end + 1)


class ReaderInput(NamedTuple):
    tokens: list[int]
    sentences: list[range]  # the place of each among the tokens


def reader_input(tokeniser: Tokeniser, question: str, heard: str, sentences: Sequence[str]) -> ReaderInput:
    """`heard` is the headline in focus, if the sentences are another report's. It says who "he" is in the question."""
    names = {token.lower(): token for token in tokens(" ".join((heard, *sentences))) if not is_common(token)}
    asked = " ".join(names.get(word, word) for word in words(question)[-_LONGEST_QUESTION:])
    opener, *read, closer = tokeniser.tokens(f"{heard}: " * bool(heard) + f"{asked[:1].upper()}{asked[1:]}?")
    read, places = [opener, *read[-2 * _LONGEST_QUESTION :], closer, closer], []
    for number, sentence in enumerate(sentences):
        stopped = " " * bool(number) + _in_sentence_case(sentence) + "." * sentence[-1].isalnum()
        more = tokeniser.tokens(stopped)[1:-1][:_LONGEST_SENTENCE]
        if len(read) + len(more) > _LONGEST_INPUT:
            break
        places.append(range(len(read), len(read) + len(more)))
        read += more
    return ReaderInput([*read, closer], places)


def _in_sentence_case(text: str) -> str:
    """The reader takes Each Word Of A Headline for part of a name."""
    first, *rest = text.split(" ")
    if any(word.islower() and len(word) > 4 for word in rest):
        return text
    return " ".join(
        [first, *(word.lower() if word.istitle() and is_common(word.strip(",:;")) else word for word in rest)]
    )


def install() -> Iterator[Path]:
    """As a step for a worker process, which gives back the memory that it takes."""
    models.tagger()  # named feeds fetch no model until now
    yield models.READER.install()


def load_reader() -> Reader:
    """Downloads the model if need be. A second caller waits for the first."""
    with _LOADING:
        return _load(models.READER.install())


_load = cache(Reader)


def _newest(question: str, best: Candidate, found: Sequence[Candidate]) -> Candidate:
    """A toll rises, so of the reports of one event that give the figure, the latest is right."""
    is_near = best.passage.reach <= Reach.EVENT
    rivals = [best, *(c for c in found if c.chance >= _LIKELY and (c.passage.reach <= Reach.EVENT) == is_near)]
    reports = (c for c in found if is_near and c.passage.reach == Reach.EVENT and c.passage.likeness >= _SAME_TOLL)
    rivals += (c for c in reports if fates(question, c.sentence) > 0 and c.span[:1].isdigit() and c.signs.span > _FAINT)
    return max(rivals, key=lambda candidate: (candidate.passage.story.published, candidate.chance))


def _about(passages: Sequence[Passage]) -> Story | None:
    """The story that the question was about, when it is clearly none of those in focus."""
    if any(passage.reach <= Reach.EVENT for passage in passages):
        return None
    return next((passage.story for passage in passages if passage.is_named and passage.held >= _ON_THE_SUBJECT), None)
