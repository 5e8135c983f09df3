"""Finds the sentence that answers a question. Saying nothing is better than quoting the wrong one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from newsdial.news.edition.questions import Question, read_question
from newsdial.news.edition.relevance import Judge, rarity
from newsdial.news.edition.shelf import Scores, Shelf
from newsdial.news.edition.terms import terms
from newsdial.news.edition.topics import Concept
from newsdial.news.stories import Quote, Story
from newsdial.sentences import split_sentences

_STORIES = 8  # read sentence by sentence
_RELATED = 0.9
_UNRELATED, _SYNONYM = 0.4, 0.7  # cosines between words
IN_STORY, IN_EVENT = 0.85, 0.75  # what a word is worth when it is not in the sentence, but nearby
ENOUGH = 0.72  # of the question, by weight
IN_SENTENCE = 0.2
_BESIDE = 8  # words between an answer and the question's focus
_PREFERRED = 0.15


@dataclass(frozen=True)
class _Clue:
    """A concept of the question, with what each run of terms that could express it is worth."""

    concept: Concept
    worths: Mapping[str, float]

    def worth_in(self, text: str) -> float:
        runs = f" {' '.join(terms(text))} "
        return max((worth for run, worth in self.worths.items() if f" {run} " in runs), default=0)


class Answers:
    def __init__(self, shelf: Shelf, judge: Judge, prefer: Story | None, article: Sequence[str]) -> None:
        self._shelf, self._judge, self._prefer, self._article = shelf, judge, prefer, article

    def to(self, said: str) -> Quote | None:
        question = read_question(said)
        concepts = self._judge.concepts([self._judge.mended(question.subject)])
        clues = [self._clue(concept) for concept in concepts]
        strengths = np.array([self._judge.strength(c) for c in concepts]).reshape(len(concepts), len(self._shelf))
        weights = np.sqrt(rarity(strengths)) * [_weight(concept, question) for concept in concepts]
        scored = (
            (score + _PREFERRED * (story == self._prefer), Quote(sentence, story))
            for story, in_event in self._stories(concepts, strengths, weights)
            for score, sentence in self._answering(question, clues, weights, story, in_event)
        )
        return max(scored, key=lambda pair: pair[0], default=(0, None))[1]

    def _clue(self, concept: Concept) -> _Clue:
        senses = None if concept.named else self._judge.senses()
        near = senses.near_terms(concept.said) if senses else {}
        worths = {run: float(np.interp(cosine, (_UNRELATED, _SYNONYM), (0, _RELATED))) for run, cosine in near.items()}
        worths |= {" ".join(terms(form)): _RELATED for form in concept.related}
        return _Clue(concept, worths | {" ".join(terms(form)): 1 for form in concept.forms})

    def _stories(self, concepts: list[Concept], strengths: Scores, weights: Scores) -> Iterator[tuple[Story, Scores]]:
        """The stories worth reading, each with the concepts that some report of its event holds."""
        shelf = self._shelf
        current = shelf.place_of.get(self._prefer.id) if self._prefer else None
        places = [] if current is None else np.flatnonzero(shelf.events == shelf.events[current])[-_STORIES:].tolist()
        if self._prefer:
            yield self._prefer, strengths[:, places].any(axis=1)
        # "How many died?" could be about any story, so it is about the current one or none.
        if sum(2 if concept.named else 1 for concept in concepts if not concept.vague) >= 2:
            held = weights @ (strengths > 0) + 0.1 * weights @ strengths
            places += [place for place in np.argsort(-held, kind="stable")[:_STORIES].tolist() if held[place]]
        for place in dict.fromkeys(places):
            if place != current:
                yield shelf.story(place), strengths[:, shelf.events == shelf.events[place]].any(axis=1)

    def _sentences(self, story: Story) -> list[str]:
        stored = self._shelf.select("SELECT text FROM articles WHERE story = ?", story.id)
        article = self._article if story == self._prefer and self._article else [text for (text,) in stored]
        return [*split_sentences(story.summary), story.title, *split_sentences("\n".join(article))]

    def _answering(
        self, question: Question, clues: list[_Clue], weights: Scores, story: Story, in_event: Scores
    ) -> Iterator[tuple[float, str]]:
        sentences = self._sentences(story)
        worths = np.array([[clue.worth_in(sentence) for clue in clues] for sentence in sentences])
        around = np.maximum(IN_STORY * worths.max(axis=0), IN_EVENT * in_event)
        if any(clue.concept.named and not held for clue, held in zip(clues, around, strict=True)):
            return
        for sentence, worth in zip(sentences, worths, strict=True):
            told, own = _share(np.maximum(worth, around), weights), _share(worth, weights)
            if told >= ENOUGH and own >= IN_SENTENCE and (fit := self._fit(question, clues, sentence)):
                yield told + 0.5 * own + 0.3 * fit, sentence

    def _fit(self, question: Question, clues: list[_Clue], sentence: str) -> float:
        """Whether the sentence holds something new of the shape asked for, and how near it is to the question's words."""
        if sentence.endswith("?") and not re.search(r", ", sentence):
            return 0
        focus = [clue for clue in clues if question.focus and clue.concept.said in question.focus]
        known = {*terms(question.text), *(term for c in clues for form in c.concept.forms for term in terms(form))}
        fits = [0.0]
        for span in question.shape.spans(sentence):
            if known.issuperset(terms(span[0])) or not self._may_be(span, question.shape.kinds):
                continue
            if all(clue.worth_in(_around(span, _BESIDE)) >= 0.5 for clue in focus):
                fits.append(0.1 + sum(clue.worth_in(_around(span, 4)) for clue in clues) / max(len(clues), 1))
        return max(fits)

    def _may_be(self, span: re.Match[str], kinds: tuple[str, ...]) -> bool:
        """False if the name that the span is part of is known to be of another kind."""
        if not kinds:
            return True
        nearby = self._judge.concepts([_around(span, 2)])
        return any(
            concept.kind in kinds
            for concept in nearby
            if concept.named and set(terms(span[0])) & set(terms(concept.said))
        ) or not any(concept.kind for concept in nearby if set(terms(span[0])) & set(terms(concept.said)))


def _weight(concept: Concept, question: Question) -> float:
    return 0.3 if concept.vague else 0.6 if concept.said == question.category else 1


def _share(worths: Scores, weights: Scores) -> float:
    return float(np.average(worths, weights=weights)) if len(weights) else 1


def _around(span: re.Match[str], reach: int) -> str:
    return " ".join(
        [*span.string[: span.start()].split()[-reach:], span[0], *span.string[span.end() :].split()[:reach]]
    )
