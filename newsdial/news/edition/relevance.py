"""Which stories are about a topic, and how much. Words say whether a name is there; meaning stands in for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsdial.news.edition import english, spelling
from newsdial.news.edition.shelf import IN_SUMMARY, IN_TITLE, Mask, Scores, Shelf
from newsdial.news.edition.topics import Concept, Topics

_RELATED = 0.7  # what a related word is worth beside the word itself
BY_MEANING = 0.42  # the cosine that a story needs when it holds none of the words
WITH_A_NAME = 0.27  # the same, when it does hold the names that were asked for
PER_WORD = 0.12  # how far holding all of the words would lower that
_OTHER_SENSE = 0.13  # below this cosine, a story holds the words by coincidence
_MOST_OF_A_TITLE = 0.7
_MEANING_WEIGHT = 1.2


@dataclass(frozen=True)
class Relevance:
    about: Mask
    score: Scores
    topics: tuple[str, ...]  # as searched


class Judge:
    def __init__(self, shelf: Shelf, topics: Topics) -> None:
        self._shelf, self._topics = shelf, topics

    def relevance(self, topics: Sequence[str]) -> Relevance:
        """Tries the words as given, then with slips mended, then with names that sound the same."""
        found = first = self._weigh(topics)
        if not found.about.any() and (mended := tuple(map(self.mended, topics))) != found.topics:
            found = self._weigh(mended)
        if not found.about.any() and len(self._concepts(topics)) > 1:
            alike = tuple(map(self._sound_alike, found.topics))
            found = self._weigh(alike) if alike != found.topics else found
        return found if found.about.any() else first

    def strength(self, concept: Concept) -> Scores:
        """How much each story is about the concept, from 0 to 1."""
        strength = self._shelf.mentions(concept.forms)
        if concept.related:
            strength = np.maximum(strength, _RELATED * self._shelf.mentions(concept.related + concept.forms))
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
        return [concept for concept in names if not self._shelf.mentions(concept.forms).any()][:3]

    def _concepts(self, topics: Sequence[str]) -> list[Concept]:
        return list(dict.fromkeys(concept for topic in topics for concept in self._topics.concepts(topic)))

    def _weigh(self, topics: Sequence[str]) -> Relevance:
        concepts = self._concepts(topics)
        if not concepts or not len(self._shelf):
            return Relevance(np.zeros(len(self._shelf), dtype=bool), np.zeros(len(self._shelf)), tuple(topics))
        strengths = np.array([self.strength(concept) for concept in concepts])
        about, closeness = self._about(concepts, strengths)
        weights = rarity(strengths) * [0.4 if concept.vague else 1 for concept in concepts]
        score = np.average(np.sqrt(strengths), axis=0, weights=weights) + _MEANING_WEIGHT * closeness
        return Relevance(about, score, tuple(topics))

    def _about(self, concepts: list[Concept], strengths: Scores) -> tuple[Mask, Scores]:
        named = np.array([concept.named for concept in concepts])
        plain = np.array([not concept.named and not concept.vague for concept in concepts])
        has_names = (strengths[named] > 0).all(axis=0)
        share = _share(strengths[plain])
        by_words = has_names & ((share == 1) | _most_of_a_title(strengths[named | plain]))
        text = " ".join(concept.said for concept in concepts if not concept.named)
        closeness = self._shelf.closeness(text) if plain.any() else None
        if closeness is None:
            return by_words, np.zeros(len(self._shelf))
        by_chance = (closeness < _OTHER_SENSE) & (closeness != 0) & (strengths[plain].min(axis=0) <= IN_SUMMARY)
        needed = (WITH_A_NAME if named.any() else BY_MEANING) - PER_WORD * share
        return (by_words & (named.any() | ~by_chance)) | (has_names & (closeness >= needed)), closeness


def rarity(strengths: Scores) -> Scores:
    """A weight for each concept: the fewer stories hold it, the more it tells."""
    holders = np.count_nonzero(strengths, axis=1)
    return np.asarray(np.log(1 + max(strengths.shape[1], 300) / np.maximum(holders, 2)))


def _share(strengths: Scores) -> Scores:
    """How much of the concepts each story holds, by weight."""
    weights = rarity(strengths)
    missing = (weights[:, None] * (strengths == 0)).sum(axis=0)
    return np.asarray(1 - missing / max(weights.sum(), 1e-9))


def _most_of_a_title(strengths: Scores) -> Mask:
    return np.asarray((np.count_nonzero(strengths, axis=0) >= 3) & (_share(strengths) >= _MOST_OF_A_TITLE))
