"""Which stories are about a topic, and how much. Words say whether a name is there; meaning stands in for the rest."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress
from statistics import fmean

import numpy as np

from newsdial.news.search import spelling
from newsdial.news.search.embeddings import StoryEmbeddings
from newsdial.news.search.query_terms import QueryParser, QueryTerm, TermMatcher
from newsdial.news.search.story_index import IN_TAGS, IN_TITLE, Mask, Scores, StoryIndex
from newsdial.news.search.terms import is_word
from newsdial.news.stories import Story

# Set by hand; benchmarks.search shows the effect.
_RELATED = 0.7  # what a related word is worth beside the word itself
_VAGUE_WEIGHT = 0.4
_WORDS_WEIGHT = 0.7  # in ranking, beside meaning
_TITLE_WORDS = 3  # this many query terms may be a quotation from a title
_A_TITLE = 0.5  # what a title gains by holding them all
_MOST_OF_A_TITLE = 0.7
# Neither a story's cosine with a topic nor that of its nearest word can tell a present topic from an absent one.
# Their sum can. These are on its scale.
_STANDS_IN = 0.88
_ALREADY_WIDENED = 0.09  # more is asked where related.txt has said what counts: golf is near tennis, but is not it
_NEAR_THE_BEST = 0.2
_HELD = 0.8  # the nearness of the word itself
_OTHER_SENSE = 0.1  # below this cosine, a story holds the words by coincidence
_MOST_STAND_INS = 3  # a longer request is a title, or part of one

_CLEAR_LEAD = 0.25
_SUMMARY_WORTH = 0.5  # beside the title, which is what the listener has heard


@dataclass(frozen=True)
class Relevance:
    about: Mask
    has_names: Mask  # all those that were asked for
    score: Scores
    by_words: Scores  # from 0 to 1: how squarely each story says them
    topics: tuple[str, ...]  # as searched


class RelevanceScorer:
    """Scores all the stories of one index at once. With no encoder, only words count."""

    def __init__(self, index: StoryIndex, parser: QueryParser) -> None:
        self._index, self._parser = index, parser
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

    def strength(self, term: QueryTerm) -> Scores:
        """How much each story is about the query term, from 0 to 1."""
        strength = self._mentions(term.forms)
        if term.namesakes:
            strength = strength * self._is_that_person(term)
        if term.related:
            strength = np.maximum(strength, _RELATED * self._mentions(term.related + term.forms))
        if term.genre:
            strength = np.maximum(strength, IN_TITLE * self._index.in_genre(term.genre))
        return strength

    def _is_that_person(self, term: QueryTerm) -> Mask:
        """A bare surname goes to whichever of its bearers is named in full in the likest stories."""
        own = self._mentions(tuple(form for form in term.forms if " " in form)) > 0
        others = (self._mentions(term.namesakes) > 0) & ~own
        if not (own.any() and others.any() and (embeddings := self.embeddings())):
            return ~others if own.any() else own
        nearer = embeddings.likeness(np.flatnonzero(own)) >= embeddings.likeness(np.flatnonzero(others))
        return own | (nearer & ~others)

    def mended(self, topic: str) -> str:
        for term in self._absent_names(topic):
            if not is_word(term.said) and not self._parser.is_name(term.said):
                topic = topic.replace(term.said, spelling.mended(self._index, term.said.lower()) or term.said)
        return topic

    def _sound_alike(self, topic: str) -> str:
        for term in self._absent_names(topic):
            topic = topic.replace(term.said, spelling.sound_alike(self._index, term.said.lower()) or term.said)
        return topic

    def _absent_names(self, topic: str) -> list[QueryTerm]:
        names = [term for term in self._parser.query_terms(topic) if term.named and term.said.isalpha()]
        return [term for term in names if not self._mentions(term.forms).any()][:3]

    def query_terms(self, topics: Sequence[str]) -> list[QueryTerm]:
        return list(dict.fromkeys(term for topic in topics for term in self._parser.query_terms(topic)))

    def _weigh(self, topics: Sequence[str], within: Mask) -> Relevance:
        terms = self.query_terms(topics)
        if not terms or not len(self._index):
            nothing, zeros = np.zeros_like(within), np.zeros(len(within))
            return Relevance(nothing, nothing, zeros, zeros, tuple(topics))
        strengths = np.array([self.strength(term) for term in terms])
        about, sense = self._about(terms, strengths, within)
        weights = rarity(strengths) * [_VAGUE_WEIGHT if term.vague else 1 for term in terms]
        by_words = np.average(np.sqrt(strengths), axis=0, weights=weights)
        is_title = len(terms) >= _TITLE_WORDS and np.all([self._mentions(term.forms) >= IN_TITLE for term in terms], 0)
        has_names = within & (strengths[[term.named for term in terms]] > 0).all(axis=0)
        score = _WORDS_WEIGHT * by_words + sense + _A_TITLE * is_title
        return Relevance(about, has_names, score, by_words, tuple(topics))

    def _about(self, terms: list[QueryTerm], strengths: Scores, within: Mask) -> tuple[Mask, Scores]:
        """Which stories are about the terms, and how close each is in meaning to those that are not names.

        Every name must be there. Beyond that, a story holds the other words, holds most of a quoted title, or is near
        enough in meaning to stand in for them.
        """
        is_name = np.array([term.named for term in terms])
        is_plain = np.array([not term.named and not term.vague for term in terms])
        names, others = strengths[is_name], strengths[is_plain]
        least_mention = IN_TAGS if len(names) == 1 else 0  # a tag is too little for a name on its own
        has_names = within & (names > least_mention).all(axis=0)
        has_words = has_names & (others > 0).all(axis=0)
        by_title = within & _most_of_a_title(names, others)
        plain = list(compress(terms, is_plain))
        if not plain or (embeddings := self.embeddings()) is None:
            return has_words | by_title, np.zeros(len(self._index))

        closeness = embeddings.closeness(" ".join(term.said for term in plain))
        sense = closeness + _fit(embeddings, plain, others)
        if not len(names) and not any(term.genre for term in plain):
            has_words &= ~(embeddings.known & self._by_coincidence(plain, closeness))
        stands_in = has_names & (sense >= _sense_needed(plain, best=sense[has_names].max(initial=0)))
        return has_words | by_title | stands_in, sense

    def _by_coincidence(self, plain: list[QueryTerm], closeness: Scores) -> Mask:
        """The stories that hold the words in some other sense. A title is trusted."""
        weakest = np.array([self._mentions(term.unmistakable) for term in plain]).min(axis=0)
        return np.asarray((weakest < IN_TITLE) & (closeness < _OTHER_SENSE))


def _sense_needed(plain: list[QueryTerm], best: float) -> float:
    """A story that merely resembles the topic is no company for those that are squarely about it."""
    is_widened = len(plain) == 1 and bool(plain[0].related or plain[0].genre)
    return max(_STANDS_IN + (_ALREADY_WIDENED if is_widened else 0), best - _NEAR_THE_BEST)


def _fit(embeddings: StoryEmbeddings, terms: list[QueryTerm], strengths: Scores) -> Scores:
    """How near each story's words come to the query terms: to every one of them, or to the phrase that they make."""
    said = [term.said for term in terms]
    held = np.where(strengths > IN_TAGS, _HELD, 0)
    if len(terms) > _MOST_STAND_INS:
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
    clues = [TermMatcher.of(term) for term in scorer.query_terms(found.topics)]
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
