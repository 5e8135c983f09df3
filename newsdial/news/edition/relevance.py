"""Which stories are about a topic, and how much. Words say whether a name is there; meaning stands in for the rest."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from newsdial.news.edition import english, spelling
from newsdial.news.edition.senses import Senses
from newsdial.news.edition.shelf import IN_TAGS, IN_TITLE, Mask, Scores, Shelf
from newsdial.news.edition.topics import Concept, Topics

_RELATED = 0.7  # what a related word is worth beside the word itself
_VAGUE_WEIGHT = 0.4
_WORDS_WEIGHT = 0.7  # in ranking, beside meaning
_TITLE_WORDS = 3  # this many concepts may be a quotation from a title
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


@dataclass(frozen=True)
class Relevance:
    about: Mask
    score: Scores
    by_words: Scores  # from 0 to 1: how squarely each story says them
    topics: tuple[str, ...]  # as searched


class Judge:
    def __init__(self, shelf: Shelf, topics: Topics) -> None:
        self._shelf, self._topics = shelf, topics
        self._mentions = lru_cache(maxsize=128)(shelf.mentions)
        self._opening = threading.Lock()
        self._senses = cache(lambda: Senses.of(shelf))

    def senses(self) -> Senses | None:
        """Waits for them to load, so that no result depends on how soon it is asked for."""
        with self._opening:
            return self._senses()

    def relevance(self, topics: Sequence[str], within: Mask) -> Relevance:
        """Tries the words as given, then with slips mended, then with names that sound the same."""
        found = first = self._weigh(topics, within)
        if not found.about.any() and (mended := tuple(map(self.mended, topics))) != found.topics:
            found = self._weigh(mended, within)
        if not found.about.any() and len(self.concepts(topics)) > 1:
            alike = tuple(map(self._sound_alike, found.topics))
            found = self._weigh(alike, within) if alike != found.topics else found
        return found if found.about.any() else first

    def strength(self, concept: Concept) -> Scores:
        """How much each story is about the concept, from 0 to 1."""
        strength = self._mentions(concept.forms)
        if concept.related:
            strength = np.maximum(strength, _RELATED * self._mentions(concept.related + concept.forms))
        if concept.genre:
            strength = np.maximum(strength, IN_TITLE * self._shelf.in_genre(concept.genre))
        return strength

    def mended(self, topic: str) -> str:
        for concept in self._absent_names(topic):
            if not english.is_word(concept.said) and not self._topics.is_name(concept.said):
                topic = topic.replace(concept.said, spelling.mended(self._shelf, concept.said.lower()) or concept.said)
        return topic

    def _sound_alike(self, topic: str) -> str:
        for concept in self._absent_names(topic):
            topic = topic.replace(concept.said, spelling.sound_alike(self._shelf, concept.said.lower()) or concept.said)
        return topic

    def _absent_names(self, topic: str) -> list[Concept]:
        names = [concept for concept in self._topics.concepts(topic) if concept.named and concept.said.isalpha()]
        return [concept for concept in names if not self._mentions(concept.forms).any()][:3]

    def concepts(self, topics: Sequence[str]) -> list[Concept]:
        return list(dict.fromkeys(concept for topic in topics for concept in self._topics.concepts(topic)))

    def _weigh(self, topics: Sequence[str], within: Mask) -> Relevance:
        concepts = self.concepts(topics)
        if not concepts or not len(self._shelf):
            return Relevance(np.zeros_like(within), np.zeros(len(within)), np.zeros(len(within)), tuple(topics))
        strengths = np.array([self.strength(concept) for concept in concepts])
        about, sense = self._about(concepts, strengths, within)
        weights = rarity(strengths) * [_VAGUE_WEIGHT if concept.vague else 1 for concept in concepts]
        by_words = np.average(np.sqrt(strengths), axis=0, weights=weights)
        is_title = len(concepts) >= _TITLE_WORDS and np.all([self._mentions(c.forms) >= IN_TITLE for c in concepts], 0)
        return Relevance(about, _WORDS_WEIGHT * by_words + sense + _A_TITLE * is_title, by_words, tuple(topics))

    def _about(self, concepts: list[Concept], strengths: Scores, within: Mask) -> tuple[Mask, Scores]:
        """Which stories are about the concepts, and how close each is in meaning to those that are not names."""
        named = np.array([concept.named for concept in concepts])
        plain = np.array([not concept.named and not concept.vague for concept in concepts])
        has_names = within & (strengths[named] > (IN_TAGS if named.sum() == 1 else 0)).all(axis=0)
        has_words = has_names & (strengths[plain] > 0).all(axis=0) & (strengths > IN_TAGS).any(axis=0)
        by_title = within & _most_of_a_title(strengths[named], strengths[plain])
        if not plain.any() or (senses := self.senses()) is None:
            return has_words | by_title, np.zeros(len(self._shelf))
        wanted = [concept for concept, is_plain in zip(concepts, plain, strict=True) if is_plain]
        closeness = senses.closeness(" ".join(concept.said for concept in wanted))
        sense = closeness + _fit(senses, wanted, strengths[plain])
        in_text = np.array([self._mentions(concept.unmistakable) for concept in wanted]).min(axis=0)
        least = np.select([in_text >= IN_TITLE, in_text > IN_TAGS], [-1, _OTHER_SENSE], _SECOND_HAND)
        by_chance = senses.known & (closeness < least) & (not any(concept.genre for concept in wanted))
        needed = _STANDS_IN + _ALREADY_WIDENED * (len(wanted) == 1 and bool(wanted[0].related or wanted[0].genre))
        # A story that merely resembles the topic is no company for those that are squarely about it.
        needed = max(needed, sense[has_names].max(initial=0) - _NEAR_THE_BEST)
        return (has_words & (named.any() | ~by_chance)) | by_title | (has_names & (sense >= needed)), sense


def _fit(senses: Senses, concepts: list[Concept], strengths: Scores) -> Scores:
    """How near each story's words come to the concepts: to every one of them, or to the phrase that they make."""
    said = [concept.said for concept in concepts]
    held = np.where(strengths > IN_TAGS, _HELD, 0)
    if len(concepts) > _MOST_STAND_INS:
        return np.asarray(held.min(axis=0))
    each = np.maximum(held, [senses.nearest_word(word) for word in said]).min(axis=0)
    return np.asarray(np.maximum(each, senses.nearest_word(" ".join(said))) if len(said) > 1 else each)


def rarity(strengths: Scores) -> Scores:
    """A weight for each concept: the fewer stories hold it, the more it tells."""
    holders = np.count_nonzero(strengths, axis=1)
    return np.asarray(np.log(1 + max(strengths.shape[1], 300) / np.maximum(holders, 2)))


def _most_of_a_title(names: Scores, others: Scores) -> Mask:
    """A long request may have a word or two wrong, but not a name."""
    held = np.vstack([names, others]) > 0
    share = np.average(held, axis=0, weights=rarity(held.astype(float)))
    return np.asarray((names > 0).all(axis=0) & (held.sum(axis=0) >= _TITLE_WORDS) & (share >= _MOST_OF_A_TITLE))
