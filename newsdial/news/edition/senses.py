"""What the stories on a shelf mean, and what their words do."""

from typing import Self

import numpy as np

from newsdial.news.edition.meaning import Floats, Meaning, load_meaning, unpacked
from newsdial.news.edition.shelf import Mask, Scores, Shelf
from newsdial.news.edition.terms import terms

_NEAREST = 16  # words
UNRELATED = 0.35  # about the cosine between two words that have nothing to do with each other


class Senses:
    def __init__(self, shelf: Shelf, model: Meaning) -> None:
        self._shelf, self.model = shelf, model
        stories = dict(shelf.select("SELECT number, vector FROM story_vectors"))
        words = dict(shelf.select("SELECT term, vector FROM word_vectors ORDER BY term"))
        self._stories = unpacked([stories.get(number) for number in shelf.numbers.tolist()])
        self._terms, self._words = list(words), unpacked(list(words.values()))
        self.known: Mask = np.isin(shelf.numbers, list(stories))

    @classmethod
    def of(cls, shelf: Shelf) -> Self | None:
        """None until the model is there and has read some of the stories."""
        model = load_meaning() if shelf.select("SELECT 1 FROM story_vectors LIMIT 1") else None
        return cls(shelf, model) if model else None

    def closeness(self, text: str) -> Scores:
        """The cosine between the text and each story."""
        return _cosines(self._stories, self.model.vector(text))

    def near_terms(self, text: str) -> dict[str, float]:
        """The terms of the news that are nearest to the text, other than its own, with their cosines. Nearest last."""
        cosines, own = _cosines(self._words, self.model.vector(text)), terms(text) + terms(text.upper())
        nearest = (word for word in np.argsort(cosines)[-_NEAREST:] if cosines[word] > UNRELATED)
        return {self._terms[word]: float(cosines[word]) for word in nearest if self._terms[word] not in own}

    def nearest_word(self, text: str) -> Scores:
        """For each story, the cosine between the text and the nearest word there."""
        nearness = np.full(len(self._shelf), UNRELATED)
        for term, cosine in self.near_terms(text).items():
            nearness[self._shelf.holding("title summary", [[term]])] = cosine
        return nearness


def _cosines(vectors: Floats, vector: Floats) -> Scores:
    # Unlike @, this wakes no pool of BLAS threads to compete with the audio.
    return np.asarray(np.vecdot(vectors, vector), dtype=float)
