"""What a recogniser hands on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from newsdial.text import words

UNKNOWN = "[unk]"  # a sound that is no word


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float

    @classmethod
    def spread(cls, texts: Sequence[str], start: float, end: float) -> tuple[Self, ...]:
        """Words that share a stretch of time equally."""
        step = (end - start) / max(len(texts), 1)
        return tuple(cls(text, start + n * step, start + (n + 1) * step) for n, text in enumerate(texts))


@dataclass(frozen=True)
class Hypothesis:
    words: tuple[Word, ...]
    posterior: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class Recognition:
    nbest: tuple[Hypothesis, ...]  # best first; the posteriors sum to at most 1, and the rest is doubt
    is_typed: bool = False

    @classmethod
    def of(cls, alternatives: Iterable[tuple[str, float]]) -> Self:
        """From speech that some other recogniser heard, with no times."""
        ranked = sorted(alternatives, key=lambda alternative: -alternative[1])
        return cls(tuple(Hypothesis(tuple(Word(w, t, t + 1) for t, w in enumerate(words(s))), p) for s, p in ranked))

    @classmethod
    def typed(cls, text: str) -> Self:
        return replace(cls.of([(text, 1.0)]), is_typed=True)

    @property
    def text(self) -> str:
        return self.nbest[0].text if self.nbest else ""


@dataclass(frozen=True)
class ScoredPath:
    """One way through a decoder's search, before rescoring."""

    words: tuple[Word, ...]
    score: float  # a natural log likelihood

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)
