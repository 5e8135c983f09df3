"""Which stories are about a topic, and how much. Words say whether a name is there; meaning stands in for the rest."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean

import numpy as np

from newsdial.news.search import spelling, terms
from newsdial.news.search.embeddings import StoryEmbeddings
from newsdial.news.search.query_terms import QueryParser, QueryTerm, TermMatcher
from newsdial.news.search.story_index import IN_TAGS, IN_TITLE, Mask, Scores, StoryIndex
from newsdial.news.stories import Story

_RELATED = 0.7  # what a related word is worth beside the word itself
_VAGUE_WEIGHT = 0.4
_WORDS_WEIGHT = 0.7  # in ranking, beside meaning
_TITLE_WORDS = 3  # this many query terms may be a quotation from a title
_A_TITLE = 0.5  # what a title gains by holding them all
_MOST_OF_A_TITLE = 0.7
# Neither a story's cosine with a topic nor that of its nearest word can tell a present topic from an absent one.
# Their sum can. These are on its scale.
_STANDS_IN = 0.82
_ALREADY_WIDENED = 0.15  # more is asked where related.txt has said what counts: golf is near tennis, but is not it
_NEAR_THE_BEST = 0.2
_HELD = 0.8  # the nearness of the word itself
_OTHER_SENSE = 0.1  # below this cosine, a story holds the words by coincidence
_SECOND_HAND = 0.17  # the same, for a story that holds only a related word or a tag
_MOST_STAND_INS = 3  # a longer request is a title, or part of one

_CLEAR_LEAD = 0.25
_SUMMARY_WORTH = 0.5  # beside the title, which is what the listener has heard


@dataclass(frozen=True)
class Relevance:
    about: Mask
    score: Scores
    by_words: Scores  # from 0 to 1: how squarely each story says them
    topics: tuple[str, ...]  # as searched


class RelevanceScorer:
    def __init__(self, index: StoryIndex, topics: QueryParser) -> None:
        self._index, self._topics = index, topics
        self._mentions = lru_cache(maxsize=128)(index.mentions)
        self._opening = threading.Lock()
        self._embeddings = cache(lambda: StoryEmbeddings.of(index))

    def embeddings(self) -> StoryEmbeddings | None:
        """Waits for them to load, so that no result depends on how soon it is asked for."""
        with self._opening:
            return self._embeddings()

    def relevance(self, topics: Sequence[str], within: Mask) -> Relevance:
        """Tries the words as given, then with slips mended, then with names that sound the same."""
        found = first = self._weigh(topics, within)
        if not found.about.any() and (mended := tuple(map(self.mended, topics))) != found.topics:
            found = self._weigh(mended, within)
        if not found.about.any() and len(self.query_terms(topics)) > 1:
            alike = tuple(map(self._sound_alike, found.topics))
            found = self._weigh(alike, within) if alike != found.topics else found
        return found if found.about.any() else first

    def strength(self, query_term: QueryTerm) -> Scores:
        """How much each story is about the query term, from 0 to 1."""
        strength = self._mentions(query_term.forms)
        if query_term.related:
            strength = np.maximum(strength, _RELATED * self._mentions(query_term.related + query_term.forms))
        if query_term.genre:
            strength = np.maximum(strength, IN_TITLE * self._index.in_genre(query_term.genre))
        return strength

    def mended(self, topic: str) -> str:
        for query_term in self._absent_names(topic):
            if not terms.is_word(query_term.said) and not self._topics.is_name(query_term.said):
                topic = topic.replace(
                    query_term.said, spelling.mended(self._index, query_term.said.lower()) or query_term.said
                )
        return topic

    def _sound_alike(self, topic: str) -> str:
        for query_term in self._absent_names(topic):
            topic = topic.replace(
                query_term.said, spelling.sound_alike(self._index, query_term.said.lower()) or query_term.said
            )
        return topic

    def _absent_names(self, topic: str) -> list[QueryTerm]:
        names = [
            query_term
            for query_term in self._topics.query_terms(topic)
            if query_term.named and query_term.said.isalpha()
        ]
        return [query_term for query_term in names if not self._mentions(query_term.forms).any()][:3]

    def query_terms(self, topics: Sequence[str]) -> list[QueryTerm]:
        return list(dict.fromkeys(query_term for topic in topics for query_term in self._topics.query_terms(topic)))

    def _weigh(self, topics: Sequence[str], within: Mask) -> Relevance:
        query_terms = self.query_terms(topics)
        if not query_terms or not len(self._index):
            return Relevance(np.zeros_like(within), np.zeros(len(within)), np.zeros(len(within)), tuple(topics))
        strengths = np.array([self.strength(query_term) for query_term in query_terms])
        about, sense = self._about(query_terms, strengths, within)
        weights = rarity(strengths) * [_VAGUE_WEIGHT if query_term.vague else 1 for query_term in query_terms]
        by_words = np.average(np.sqrt(strengths), axis=0, weights=weights)
        is_title = len(query_terms) >= _TITLE_WORDS and np.all(
            [self._mentions(c.forms) >= IN_TITLE for c in query_terms], 0
        )
        return Relevance(about, _WORDS_WEIGHT * by_words + sense + _A_TITLE * is_title, by_words, tuple(topics))

    def _about(self, query_terms: list[QueryTerm], strengths: Scores, within: Mask) -> tuple[Mask, Scores]:
        """Which stories are about the query terms, and how close each is in meaning to those that are not names."""
        named = np.array([query_term.named for query_term in query_terms])
        plain = np.array([not query_term.named and not query_term.vague for query_term in query_terms])
        has_names = within & (strengths[named] > (IN_TAGS if named.sum() == 1 else 0)).all(axis=0)
        has_words = has_names & (strengths[plain] > 0).all(axis=0) & (strengths > IN_TAGS).any(axis=0)
        by_title = within & _most_of_a_title(strengths[named], strengths[plain])
        if not plain.any() or (embeddings := self.embeddings()) is None:
            return has_words | by_title, np.zeros(len(self._index))
        wanted = [query_term for query_term, is_plain in zip(query_terms, plain, strict=True) if is_plain]
        closeness = embeddings.closeness(" ".join(query_term.said for query_term in wanted))
        sense = closeness + _fit(embeddings, wanted, strengths[plain])
        in_text = np.array([self._mentions(query_term.unmistakable) for query_term in wanted]).min(axis=0)
        least = np.select([in_text >= IN_TITLE, in_text > IN_TAGS], [-1, _OTHER_SENSE], _SECOND_HAND)
        by_chance = embeddings.known & (closeness < least) & (not any(query_term.genre for query_term in wanted))
        needed = _STANDS_IN + _ALREADY_WIDENED * (len(wanted) == 1 and bool(wanted[0].related or wanted[0].genre))
        # A story that merely resembles the topic is no company for those that are squarely about it.
        needed = max(needed, sense[has_names].max(initial=0) - _NEAR_THE_BEST)
        return (has_words & (named.any() | ~by_chance)) | by_title | (has_names & (sense >= needed)), sense


def _fit(embeddings: StoryEmbeddings, query_terms: list[QueryTerm], strengths: Scores) -> Scores:
    """How near each story's words come to the query terms: to every one of them, or to the phrase that they make."""
    said = [query_term.said for query_term in query_terms]
    held = np.where(strengths > IN_TAGS, _HELD, 0)
    if len(query_terms) > _MOST_STAND_INS:
        return np.asarray(held.min(axis=0))
    each = np.maximum(held, [embeddings.nearest_word(word) for word in said]).min(axis=0)
    return np.asarray(np.maximum(each, embeddings.nearest_word(" ".join(said))) if len(said) > 1 else each)


def rarity(strengths: Scores) -> Scores:
    """A weight for each query term: the fewer stories hold it, the more it tells."""
    holders = np.count_nonzero(strengths, axis=1)
    return np.asarray(np.log(1 + max(strengths.shape[1], 300) / np.maximum(holders, 2)))


def _most_of_a_title(names: Scores, others: Scores) -> Mask:
    """A long request may have a word or two wrong, but not a name."""
    held = np.vstack([names, others]) > 0
    share = np.average(held, axis=0, weights=rarity(held.astype(float)))
    return np.asarray((names > 0).all(axis=0) & (held.sum(axis=0) >= _TITLE_WORDS) & (share >= _MOST_OF_A_TITLE))


def choose(
    index: StoryIndex, scorer: RelevanceScorer, stories: Sequence[Story], topics: Sequence[str]
) -> tuple[Story, ...]:
    rows = [index.row_of[story.id] for story in stories if story.id in index.row_of]
    found = scorer.relevance(topics, within=np.isin(index.events, index.events[rows]))
    clues = [TermMatcher.of(query_term) for query_term in scorer.query_terms(found.topics)]
    scores = {story: score for story in stories if (score := _choice_score(index, found, clues, story))}
    best = max(scores.values(), default=0)
    return tuple(sorted((story for story in scores if best - scores[story] < _CLEAR_LEAD), key=lambda s: -scores[s]))


def _choice_score(index: StoryIndex, found: Relevance, clues: list[TermMatcher], story: Story) -> float:
    """Zero if the story is not meant. A saved story may have left the index, so its own words count too."""
    worths = [max(clue.worth_in(story.title), _SUMMARY_WORTH * clue.worth_in(story.summary)) for clue in clues]
    if (row := index.row_of.get(story.id)) is None:
        needed = [worth for clue, worth in zip(clues, worths, strict=True) if not clue.query_term.vague]
        return 2 * fmean(worths) if needed and all(needed) else 0
    is_meant = found.about[index.events == index.events[row]].any()
    return fmean(worths) + found.score[row] + 1e-6 if is_meant else 0
