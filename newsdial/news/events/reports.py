"""The stored stories as clustering sees them: weighted words, names, a vector and a time."""

import math
import sqlite3
from collections import Counter, defaultdict
from functools import cache

import numpy as np

from newsdial.news.entities.gazetteer import key, known_by_form
from newsdial.news.events.appraisal import Appraisal, appraise
from newsdial.news.search.embeddings import unpacked
from newsdial.news.search.terms import FUNCTION_TERMS, FUNCTION_WORDS, is_common, term, tokens

Weights = dict[str, float]

# Set by hand; benchmarks.storylines shows the effect.
_TITLE_WEIGHT, _SUMMARY_TERMS = 1.5, 60
_LEAST_CORPUS = 300  # in a small store, a word shared by two stories of five is still a rare word
_RAREST = 1 / 60  # a term that hardly any story holds says little about which are alike, so it counts as this rare
_NEIGHBOURS, _SOUGHT_TERMS, _LEAST_OVERLAP = 10, 12, 0.04

_REPORTS = """
SELECT number, event, storyline, grouped IS 1, published, outlet, s.title, s.summary, link, byline,
    story_terms.title, story_terms.summary, vector, plainness, importance
FROM story_facts JOIN stories s USING (number) JOIN story_terms ON story_terms.rowid = number
LEFT JOIN story_vectors USING (number) ORDER BY number
"""


class Reports:
    """Each has a row, which indexes every sequence here. Those that are `waiting` have yet to be grouped."""

    def __init__(self, db: sqlite3.Connection) -> None:
        columns = list(zip(*db.execute(_REPORTS), strict=True)) or [()] * 15
        self.numbers, self.events, self.storylines, grouped, published, self.outlets = columns[:6]
        self._titles, self._summaries, links, bylines, title_terms, summary_terms, vectors = columns[6:13]
        self.days = [seconds / 86_400 for seconds in published]
        self.waiting = [row for row, is_grouped in enumerate(grouped) if not is_grouped]
        self.vectors, self.embedded = unpacked(vectors), [bool(vector) for vector in vectors]
        self.appraisals = list(map(Appraisal, *columns[13:], strict=True))
        for row in self.waiting:
            vector = self.vectors[row] if self.embedded[row] else None
            self.appraisals[row] = appraise(self._titles[row], self._summaries[row], links[row], bylines[row], vector)
        self.words = _tf_idf(list(map(_counts, title_terms, summary_terms, strict=True)))
        postings = defaultdict(list)
        for row, weights in enumerate(self.words):
            for stem, weight in weights.items():
                postings[stem].append((row, weight))
        self._postings = {stem: np.array(pairs).T for stem, pairs in postings.items() if len(pairs) > 1}
        self.names, self.neighbours = cache(self._names), cache(self._neighbours)

    def text(self, row: int) -> str:
        return f"{self._titles[row]}. {self._summaries[row]}"

    def share_a_template(self, one: int, other: int) -> bool:
        """Whether they are one headline filled in with two names, as in a feed of fires, or one summary reused."""
        if self.outlets[one] != self.outlets[other] and not self.names(one).isdisjoint(self.names(other)):
            return False
        first, second = (set(tokens(self._titles[row])) - FUNCTION_WORDS for row in (one, other))
        if self._summaries[one] and self._summaries[one] == self._summaries[other] and first.isdisjoint(second):
            return True
        own = [[token for token in differing if token.isalpha()] for differing in (first - second, second - first)]
        is_template = 2 * len(first & second) >= min(len(first), len(second)) - 1 and not first.isdisjoint(second)
        return is_template and all(words and all(word[0].isupper() for word in words) for words in own)

    def _names(self, row: int) -> frozenset[str]:
        """Their first letters only, so that "Russia" meets "Russian"."""
        capitalised = (t for t in tokens(self.text(row)) if t[0].isupper())
        found = (token for token in capitalised if not is_common(token) or key(token) in known_by_form())
        return frozenset(term(token)[:5] for token in found if not token.endswith("day")) - FUNCTION_TERMS

    def _neighbours(self, row: int) -> list[int]:
        """The reports that share the most of its rarer words."""
        shared = sorted((-weight, stem) for stem, weight in self.words[row].items() if stem in self._postings)
        if not (postings := [(self._postings[stem], -weight) for weight, stem in shared[:_SOUGHT_TERMS]]):
            return []
        rows = np.concatenate([posting[0] for posting, _ in postings]).astype(np.intp)
        overlaps = np.bincount(rows, np.concatenate([posting[1] * weight for posting, weight in postings]))
        overlaps[row] = 0
        near = np.flatnonzero(overlaps >= _LEAST_OVERLAP)
        return list(near[np.argsort(-overlaps[near], kind="stable")[:_NEIGHBOURS]].tolist())


def _counts(title: str, summary: str) -> Weights:
    counts = dict.fromkeys(summary.split()[:_SUMMARY_TERMS], 1.0) | dict.fromkeys(title.split(), _TITLE_WEIGHT)
    return {stem: count for stem, count in counts.items() if stem not in FUNCTION_TERMS}


def _tf_idf(documents: list[Weights]) -> list[Weights]:
    corpus = max(len(documents), _LEAST_CORPUS)
    holders = Counter(stem for document in documents for stem in document)
    rarity = {stem: math.log(1 + 1 / max(count / corpus, _RAREST)) for stem, count in holders.items()}
    return [_unit({stem: count * rarity[stem] for stem, count in document.items()}) for document in documents]


def _unit(weights: Weights) -> Weights:
    length = math.hypot(*weights.values())
    return {stem: weight / length for stem, weight in weights.items()}
