"""The vectors of the stories and of their words, and how near a text is to each."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from newsdial.encoder import WIDTH, SentenceEncoder, load_encoder
from newsdial.news.search.story_index import Mask, Rows, Scores, StoryIndex
from newsdial.news.search.terms import terms

Floats = NDArray[np.float32]
_STEPS = 320  # a stored vector is one byte a dimension; those of a unit vector stay within 127 / 320

_NEAREST_WORDS = 16  # words
UNRELATED = 0.35  # about the cosine between two words that have nothing to do with each other


def packed(vector: Floats) -> bytes:
    return np.clip(np.rint(vector * _STEPS), -127, 127).astype(np.int8).tobytes()


def unpacked(blobs: Sequence[bytes | None]) -> Floats:
    """One row for each blob; zeros for a story that has no vector yet."""
    blank = bytes(WIDTH)
    steps = np.frombuffer(b"".join(blob or blank for blob in blobs), dtype=np.int8).reshape(-1, WIDTH)
    return np.multiply(steps, 1 / _STEPS, dtype=np.float32)


class StoryEmbeddings:
    """The vectors of an index's stories and words, as stored when it was made. `known` marks those that have one."""

    def __init__(self, index: StoryIndex, model: SentenceEncoder) -> None:
        self._index, self.model = index, model
        stories = dict(index.select("SELECT number, vector FROM story_vectors"))
        words = dict(index.select("SELECT term, vector FROM word_vectors ORDER BY term"))
        self._stories = unpacked([stories.get(number) for number in index.numbers.tolist()])
        self._terms, self._words = list(words), unpacked(list(words.values()))
        self.known: Mask = np.isin(index.numbers, list(stories))

    @classmethod
    def of(cls, index: StoryIndex) -> Self | None:
        """None until the model is there and has read some of the stories."""
        model = load_encoder() if index.select("SELECT 1 FROM story_vectors LIMIT 1") else None
        return cls(index, model) if model else None

    def closeness(self, text: str) -> Scores:
        """The cosine between the text and each story."""
        return _cosines(self._stories, self.model.vector(text))

    def likeness(self, rows: Sequence[int] | Rows) -> Scores:
        """The cosine between the mean of some stories and each."""
        total = self._stories[rows].sum(axis=0)
        return _cosines(self._stories, total / (np.linalg.norm(total) or 1))

    def cosines(self, row: int, others: Sequence[int]) -> Scores:
        return _cosines(self._stories[others], self._stories[row])

    def near_terms(self, text: str) -> dict[str, float]:
        """The terms of the news that are nearest to the text, other than its own, with their cosines. Nearest last."""
        cosines, own = _cosines(self._words, self.model.vector(text)), terms(text) + terms(text.upper())
        nearest = (word for word in np.argsort(cosines)[-_NEAREST_WORDS:] if cosines[word] > UNRELATED)
        return {self._terms[word]: float(cosines[word]) for word in nearest if self._terms[word] not in own}

    def nearest_word(self, text: str) -> Scores:
        """For each story, the cosine between the text and the nearest word there."""
        nearness = np.full(len(self._index), UNRELATED)
        for term, cosine in self.near_terms(text).items():
            nearness[self._index.holding("title summary", [[term]])] = cosine
        return nearness


def _cosines(vectors: Floats, vector: Floats) -> Scores:
    # Unlike @, this wakes no pool of BLAS threads to compete with the audio.
    return np.asarray(np.vecdot(vectors, vector), dtype=float)
