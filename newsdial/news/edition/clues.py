"""Looks for a concept in a piece of text, which need not be in the index."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from newsdial.news.edition.senses import Senses
from newsdial.news.edition.terms import terms
from newsdial.news.edition.topics import Concept

RELATED = 0.9  # what a listed synonym is worth beside the word itself
SYNONYM = 0.7  # the cosine at which another word is as good as a listed one
_UNRELATED = 0.4


@dataclass(frozen=True)
class Clue:
    concept: Concept
    worths: Mapping[str, float]  # of each run of terms that could express it

    @classmethod
    def of(cls, concept: Concept, senses: Senses | None = None) -> Self:
        near = senses.near_terms(concept.said) if senses and not concept.named else {}
        worths = {run: float(np.interp(cosine, (_UNRELATED, SYNONYM), (0, RELATED))) for run, cosine in near.items()}
        worths |= {" ".join(terms(form)): RELATED for form in concept.related}
        return cls(concept, worths | {" ".join(terms(form)): 1 for form in concept.forms})

    def worth_in(self, text: str) -> float:
        runs = f" {' '.join(terms(text))} "
        return max((worth for run, worth in self.worths.items() if f" {run} " in runs), default=0)
