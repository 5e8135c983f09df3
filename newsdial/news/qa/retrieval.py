"""The passages that may answer a question, nearest the listener's focus first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from newsdial.language import word_set
from newsdial.news.search.query_terms import QueryTerm, TermMatcher
from newsdial.news.search.relevance import RelevanceScorer, rarity
from newsdial.news.search.resemblance import kinship
from newsdial.news.search.story_index import Scores, StoryIndex
from newsdial.news.search.terms import is_proper
from newsdial.news.stories import Inquiry, Story
from newsdial.sentences import split_sentences
from newsdial.text import holds, words

# These keep the reading of all the passages within a quarter of a second.
_MOST_REPORTS, _MOST_OTHERS, _MOST_OF_ARTICLE = 6, 3, 4
_PASSAGE_LENGTH = 520  # characters
# Set by hand; benchmarks.search shows the effect.
_RELATED = 0.45  # the cosine with the focus of a story that may tell more of it
_NAMES_A_STORY = 0.5  # the cosine with the question of a story that is meant instead of the focus
_MOST = 0.6
_CLEARLY_OTHER = 0.4  # so much more of the question must another story hold, to be the one that is meant
_ABOUT = 0.5  # the share of a question's words that a story outside the focus must hold
_IDLE = word_set("search.idle_in_questions")


class Reach(IntEnum):
    FOCUS = 0  # the story, and its article
    EVENT = 1  # its other reports
    NEARBY = 2  # the headlines just heard, and a story that the question plainly names


@dataclass(frozen=True)
class Passage:
    story: Story
    sentences: tuple[str, ...]  # the first is always the title, which says who "he" is
    reach: Reach
    held: float  # the share of the question's words that it holds, or words like them
    likeness: float  # to the story in focus, by meaning
    kinship: float  # the share of the words of that story's headline that it has, the rarer counting for more
    is_named: bool  # the question says enough to pick it out from all the news


def retrieve(index: StoryIndex, scorer: RelevanceScorer, inquiry: Inquiry, coverage: Sequence[Story]) -> list[Passage]:
    return list(_Retrieval(index, scorer, inquiry).passages(coverage))


class _Retrieval:
    def __init__(self, index: StoryIndex, scorer: RelevanceScorer, inquiry: Inquiry) -> None:
        self._index, self._scorer, self._inquiry = index, scorer, inquiry
        said = pairwise(("", *words(inquiry.mentioning or inquiry.question)))
        subject = " ".join(word for last, word in said if word not in _IDLE and (word != "who" or last == "the"))
        self._terms: list[QueryTerm] = [t for t in scorer.query_terms([scorer.mended(subject)]) if not t.vague]
        self._matchers = [TermMatcher.of(term, scorer.embeddings()) for term in self._terms]
        self._strengths = np.array([scorer.strength(term) for term in self._terms]).reshape(
            len(self._terms), len(index)
        )
        self._weights = rarity(self._strengths)
        # "How many died?" could be about any story, so it is about the focus or none.
        self._stands_alone = bool(inquiry.mentioning) or sum(1 + term.named for term in self._terms) >= 2
        row, embeddings = index.row_of.get(inquiry.story.id) if inquiry.story else None, scorer.embeddings()
        self._likeness = embeddings.likeness([row]) if embeddings and row is not None else np.zeros(len(index))
        self._kinships = np.resize(kinship(scorer, inquiry.story.title if inquiry.story else ""), len(index))
        self._closeness = embeddings.closeness(inquiry.question) if embeddings else np.ones(len(index))

    def passages(self, coverage: Sequence[Story]) -> Iterator[Passage]:
        focus, seen = self._inquiry.story, set[Story]()
        event = [focus, *self._related(coverage)] if focus else []
        if not self._has_names(*map(_text, event), *self._inquiry.article):
            event = []  # "how many died in Peru?" is not about the ferry
        held = max((self._share(text) for text in (*map(_text, event), *self._inquiry.article)), default=0)
        least = max(held + _CLEARLY_OTHER, _MOST) if event else _ABOUT
        others = [*self._nearby(), *(story for story in self._elsewhere() if self._share(_text(story)) >= least)]
        others = [story for story in others if not event or self._is_asked_about(story)]
        reaches = [
            *((story, Reach.FOCUS if story == focus else Reach.EVENT) for story in event),
            *((story, Reach.NEARBY) for story in others),
        ]
        for story, reach in reaches:
            if story not in seen:
                seen.add(story)
                yield from self._of_story(story, reach)

    def _related(self, coverage: Sequence[Story]) -> list[Story]:
        """Reports of the focus, and stories much like it, that are likeliest to tell."""
        alike = np.argsort(-self._likeness, kind="stable")[: 4 * _MOST_REPORTS]
        others = (self._index.story(row) for row in alike if self._likeness[row] >= _RELATED)
        stories = [story for story in dict.fromkeys((*coverage, *others)) if story != self._inquiry.story]

        def promise(story: Story) -> float:
            return self._like_focus(story) + (self._kinship(story) + self._share(_text(story))) / 2

        return sorted(stories, key=promise, reverse=True)[:_MOST_REPORTS]

    def _like_focus(self, story: Story) -> float:
        return float(self._likeness[row]) if (row := self._index.row_of.get(story.id)) is not None else 1.0

    def _kinship(self, story: Story) -> float:
        return float(self._kinships[row]) if (row := self._index.row_of.get(story.id)) is not None else 1.0

    def _is_asked_about(self, story: Story) -> bool:
        """ "Were any shots fired?" fits another story's words, but only by chance."""
        return (row := self._index.row_of.get(story.id)) is not None and self._closeness[row] >= _NAMES_A_STORY

    def _nearby(self) -> Iterator[Story]:
        for story in self._inquiry.nearby:
            is_meant = self._inquiry.story is None or (self._terms and self._share(_text(story)) >= _ABOUT)
            if is_meant and self._has_names(_text(story)):
                yield story

    def _elsewhere(self) -> list[Story]:
        is_named = np.array([term.named for term in self._terms], bool)
        if not self._stands_alone or not self._strengths.size:
            return []
        held: Scores = np.average(self._strengths > 0, axis=0, weights=self._weights)
        scores = held + self._closeness
        scores *= (self._strengths[is_named] > 0).all(axis=0) & (held > 0)
        return [self._index.story(row) for row in np.argsort(-scores, kind="stable")[:_MOST_OTHERS] if scores[row]]

    def _of_story(self, story: Story, reach: Reach) -> Iterator[Passage]:
        stored = self._index.select("SELECT text FROM articles WHERE story = ?", story.id)
        article = (story == self._inquiry.story and self._inquiry.article) or [text for (text,) in stored]
        summary = split_sentences(story.summary)
        lead, *rest = _in_runs([*summary, *(s for s in split_sentences("\n".join(article)) if s not in summary)])
        fullest = sorted(rest, key=lambda run: -self._share(" ".join(run)))
        for run in (lead, *fullest[: _MOST_OF_ARTICLE if reach == Reach.FOCUS else 1]):
            sentences, name = (story.title, *run), self._inquiry.mentioning
            if not name or self._share(" ".join(sentences)) == 1 or holds(" ".join(sentences), name):
                held = self._share(" ".join(sentences))
                relation = (self._like_focus(story), self._kinship(story)) if reach == Reach.EVENT else (1.0, 1.0)
                yield Passage(story, sentences, reach, held, *relation, self._stands_alone)

    def _share(self, text: str) -> float:
        worths = [matcher.worth_in(text) for matcher in self._matchers]
        return float(np.average(worths, weights=self._weights)) if worths else 1.0

    def _has_names(self, *texts: str) -> bool:
        names = [matcher for matcher in self._matchers if _is_name(matcher.query_term)]
        return not names or any(matcher.worth_in(text) for matcher in names for text in texts)


def _is_name(term: QueryTerm) -> bool:
    """A word that is merely strange may have been misheard."""
    return term.named and (bool(term.kind) or is_proper(term.said))


def _text(story: Story) -> str:
    return f"{story.title}. {story.summary}"


def _in_runs(sentences: Sequence[str]) -> list[list[str]]:
    runs: list[list[str]] = [[]]
    for sentence in sentences:
        if runs[-1] and sum(map(len, runs[-1])) + len(sentence) > _PASSAGE_LENGTH:
            runs.append([])
        runs[-1].append(sentence)
    return runs
