"""The language model inside a Vosk model: what English is like in general.

Vosk gives one score for a path, and uses this model for a part of it. Knowing that part leaves the acoustic score,
which is what makes the paths of two different decoders comparable. The file is an OpenFst NGramFst: a tree of
contexts, newest word first, stored as level-order bit strings (Sorensen and Allauzen's LOUDS form).
"""

import math
import struct
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HEADER = struct.Struct("<ii5si8siiQqqq")
_SIGNATURE = struct.pack("<ii5si8s", 2125659606, 5, b"ngram", 8, b"standard")
_START = 1  # the context at the start of a sentence; 0 is the empty context
_UNLISTED = -18.0  # for a word outside the lexicon: rarer than any in it


def is_readable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


class NgramFst:
    """All scores are natural logs of probabilities."""

    def __init__(self, path: Path) -> None:
        file = _Cursor(path.read_bytes(), _HEADER.size)
        file.symbols()  # the input symbols, which name the same words as the output symbols
        self._ids = file.symbols()
        contexts, futures, finals = (int(count) for count in file.array("<u8", 3))
        self._first_child = _run_starts(file.bits(2 * contexts + 1))
        self._first_future = _run_starts(file.bits(futures + contexts + 1))
        can_end = np.flatnonzero(file.bits(contexts))
        self._context_words = file.array("<i4", contexts + 1).data
        self._future_words = file.array("<i4", futures).data
        self._backoff_costs = file.array("<f4", contexts + 1).data
        self._end_costs = dict(zip(can_end.tolist(), file.array("<f4", finals).tolist(), strict=True))
        self._future_costs = file.array("<f4", futures).data

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    def commonest(self, count: int) -> list[str]:
        names = {number: word for word, number in self._ids.items()}
        costs = np.asarray(self._future_costs[: self._first_future[1]])
        return [names[self._future_words[index]] for index in np.argsort(costs)[:count].tolist()]

    def word(self, word: str) -> float:
        return self._score([0], word)

    def after(self, history: Sequence[str], word: str) -> float:
        """`history` runs from the start of the sentence, and the word "" is its end."""
        return self._score(self._contexts(history), word)

    def sentence(self, words: Sequence[str]) -> float:
        return sum(self.after(words[:n], word) for n, word in enumerate((*words, "")))

    def _contexts(self, history: Sequence[str]) -> list[int]:
        """The contexts that end the history, shortest first."""
        contexts = [0]
        for number in (*(self._ids.get(word, -1) for word in reversed(history)), 0):
            child = _find(self._context_words, self._first_child, contexts[-1], number, offset=_START)
            if child is None:
                break
            contexts.append(child)
        return contexts

    def _score(self, contexts: Sequence[int], word: str) -> float:
        """The decoder may back off even where it need not, so the best of the ways counts."""
        if word and word not in self._ids:
            return _UNLISTED
        best, backoff = math.inf, 0.0
        for context in reversed(contexts):
            best = min(best, backoff + self._cost(context, word))
            backoff += self._backoff_costs[context]
        return _UNLISTED if best == math.inf else -best

    def _cost(self, context: int, word: str) -> float:
        if not word:
            return float(self._end_costs.get(context, math.inf))
        index = _find(self._future_words, self._first_future, context, self._ids[word])
        return math.inf if index is None else self._future_costs[index]


def _find(labels: memoryview, firsts: memoryview, context: int, label: int, offset: int = 0) -> int | None:
    low, high = firsts[context] + offset, firsts[context + 1] + offset
    index = bisect_left(labels, label, low, high)
    return index if index < high and labels[index] == label else None


def _run_starts(bits: NDArray[np.uint8]) -> memoryview:
    """Each context has a run of ones, one for each of its entries, between two zeros. Where do its entries start?"""
    zeros = np.flatnonzero(bits == 0)
    return np.asarray(zeros - np.arange(len(zeros)) - zeros[0]).data


class _Cursor:
    """Reads a file's fields in turn."""

    def __init__(self, data: bytes, offset: int) -> None:
        self._data, self._offset = data, offset

    def array(self, kind: str, count: int) -> NDArray[Any]:
        array = np.frombuffer(self._data, kind, count, self._offset)
        self._offset += array.nbytes
        return array.copy()  # which aligns it

    def bits(self, count: int) -> NDArray[np.uint8]:
        return np.unpackbits(self.array("u1", -(-count // 64) * 8), count=count, bitorder="little")

    def symbols(self) -> dict[str, int]:
        data, ids = self._data, {}
        at = self._offset + 8 + struct.unpack_from("<i", data, self._offset + 4)[0] + 16
        for _ in range(struct.unpack_from("<q", data, at - 8)[0]):
            end = at + 4 + data[at]  # no word is longer than 255 bytes
            ids[data[at + 4 : end].decode()] = int.from_bytes(data[end : end + 8], "little")
            at = end + 8
        self._offset = at
        return ids
