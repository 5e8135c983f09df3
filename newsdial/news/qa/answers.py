"""Finds the sentence that answers a question. Saying nothing is better than quoting the wrong one."""

from collections.abc import Iterator, Sequence

import numpy as np

from newsdial.news.qa.fitting import Fitting
from newsdial.news.qa.questions import read_question
from newsdial.news.search.query_terms import QueryTerm, TermMatcher
from newsdial.news.search.relevance import RelevanceScorer, rarity
from newsdial.news.search.story_index import IN_SUMMARY, Mask, Scores, StoryIndex
from newsdial.news.stories import Quote, Story
from newsdial.sentences import split_sentences

_STORIES = 8  # read sentence by sentence
# Set by hand; benchmarks.search shows the effect.
IN_STORY, IN_EVENT = 0.85, 0.75  # what a word is worth when it is not in the sentence, but nearby
ENOUGH = 0.72  # of the question, by weight
IN_SENTENCE = 0.2
_PRESENT = 0.5
_LONG_QUESTION = 4  # query terms
_RECENT = 0.3  # a toll rises, so the later report is worth more
OWN, FIT, TITLE = 0.4, 0.5, 0.05
_PREFERRED = 0.15


class Answers:
    """Finds the sentences that answer a question, favouring one story and its article."""

    def __init__(
        self, index: StoryIndex, scorer: RelevanceScorer, prefer: Story | None, article: Sequence[str]
    ) -> None:
        self._index, self._scorer, self._prefer, self._article = index, scorer, prefer, article

    def to(self, said: str) -> Quote | None:
        question = read_question(said)
        query_terms = self._scorer.query_terms([self._scorer.mended(question.subject)])
        clues = [TermMatcher.of(query_term, self._scorer.embeddings()) for query_term in query_terms]
        fitting = Fitting(question, clues, self._scorer)
        strengths = np.array([self._scorer.strength(c) for c in query_terms]).reshape(
            len(query_terms), len(self._index)
        )
        weights = np.array([question.weight(query_term) for query_term in query_terms])
        scored = (
            (score + _PREFERRED * (story == self._prefer) + _RECENT * self._freshness(story), Quote(sentence, story))
            for story, in_event in self._stories(query_terms, strengths, weights)
            for score, sentence in self._answering(fitting, clues, weights, story, in_event)
        )
        return max(scored, key=lambda pair: pair[0], default=(0, None))[1]

    def _freshness(self, story: Story) -> float:
        return float(0.5 ** max((self._index.published.max(initial=0) - story.published.timestamp()) / 86400, 0))

    def _stories(
        self, query_terms: list[QueryTerm], strengths: Scores, weights: Scores
    ) -> Iterator[tuple[Story, Mask]]:
        """The stories worth reading, each with the query terms that stand out in some report of its event."""
        index = self._index
        current = index.row_of.get(self._prefer.id) if self._prefer else None
        rows = [] if current is None else np.flatnonzero(index.events == index.events[current])[-_STORIES:].tolist()
        if self._prefer:
            yield self._prefer, _in_a_title(strengths[:, rows])
        # "How many died?" could be about any story, so it is about the current one or none.
        if sum(2 if query_term.named else 1 for query_term in query_terms if not query_term.vague) >= 2:
            held = (weights * rarity(strengths)) @ ((strengths > 0) + 0.1 * strengths)
            rows += [row for row in np.argsort(-held, kind="stable")[:_STORIES].tolist() if held[row]]
        for row in dict.fromkeys(rows):
            if row != current:
                yield index.story(row), _in_a_title(strengths[:, index.events == index.events[row]])

    def _sentences(self, story: Story) -> list[str]:
        stored = self._index.select("SELECT text FROM articles WHERE story = ?", story.id)
        article = self._article if story == self._prefer and self._article else [text for (text,) in stored]
        return [story.title, *split_sentences(story.summary), *split_sentences("\n".join(article))]

    def _answering(
        self, fitting: Fitting, clues: list[TermMatcher], weights: Scores, story: Story, in_event: Mask
    ) -> Iterator[tuple[float, str]]:
        sentences = self._sentences(story)
        worths = np.array([[clue.worth_in(sentence) for clue in clues] for sentence in sentences])
        in_title = worths[0]
        is_named = np.array([clue.query_term.named for clue in clues], dtype=bool)
        # A name may be in the lead or in any report's title. Other words must be in this title, or just before.
        in_lead = worths[:2].max(axis=0)
        background = np.maximum(IN_STORY * in_title, IN_EVENT * is_named * np.maximum(in_event, in_lead))
        for row, (sentence, worth) in enumerate(zip(sentences, worths, strict=True)):
            context = np.maximum.reduce([worth, background, IN_EVENT * worths[max(row - 1, 0)]])
            own = _share(worth, weights)
            names_the_title = row == 1 and fitting.wants_a_name  # a lead often does just that
            if (
                _is_told(context, weights, is_named)
                and (own >= IN_SENTENCE or names_the_title)
                and (fit := fitting.fit(sentence))
            ):
                yield _share(context, weights) + OWN * own + FIT * fit - TITLE * (row == 0), sentence


def _in_a_title(strengths: Scores) -> Mask:
    return np.asarray((strengths > IN_SUMMARY).any(axis=1))


def _is_told(worths: Scores, weights: Scores, is_named: Mask) -> bool:
    """Every name must be there, and in a short question every word that matters."""
    missing = (worths < _PRESENT) & (weights == 1)
    spare = int(len(weights) >= _LONG_QUESTION)
    return bool(not (missing & is_named).any() and missing.sum() <= spare and _share(worths, weights) >= ENOUGH)


def _share(worths: Scores, weights: Scores) -> float:
    return float(np.average(worths, weights=weights)) if len(weights) else 1
