"""Sentence embeddings: texts that mean the same get vectors that point the same way."""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from newsdial import models
from newsdial.news.search.story_index import Mask, Scores, StoryIndex
from newsdial.news.search.terms import terms

Floats = NDArray[np.float32]
WIDTH = 384
_STEPS = 320  # a stored vector is one byte a dimension; those of a unit vector stay within 127 / 320
_LONGEST_TEXT = 500  # characters: a story's opening says what it is about
_LOADING = threading.Lock()

_NEAREST_WORDS = 16  # words
UNRELATED = 0.35  # about the cosine between two words that have nothing to do with each other


class SentenceEncoder:
    """MiniLM, on one core. `vector` gives a text's unit vector, and remembers recent ones."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the audio needs the other cores
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self.vector = lru_cache(maxsize=1000)(self._vector)

    def _vector(self, text: str) -> Floats:
        # One text at a time: a quantised model's output depends on what else is in the batch.
        ids = np.array([self._tokenizer.encode(text[:_LONGEST_TEXT], padding=None).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self._session.run(None, inputs)[0][0].mean(axis=0))


def load_encoder() -> SentenceEncoder | None:
    """The model, if it has been downloaded. A second caller waits for the first."""
    with _LOADING:
        files = models.encoder(download=False)
        return _load(*files) if files else None


_load = cache(SentenceEncoder)


def unit(vector: Floats) -> Floats:
    return (vector / np.linalg.norm(vector)).astype(np.float32)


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
