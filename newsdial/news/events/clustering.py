"""Groups reports of one event: average-link clustering on rare shared words, meaning and closeness in time."""

import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from statistics import fmean

import numpy as np

from newsdial.news.entities.gazetteer import key, known_by_form
from newsdial.news.search.embeddings import unpacked
from newsdial.news.search.terms import FUNCTION_TERMS, is_common, term, tokens

# Set by hand; benchmarks.search shows the effect.
_SAME_EVENT = 0.49  # the similarity at which two groups merge
_WORDS_SHARE = 0.3  # of similarity; the rest is meaning
_WORDS_ALONE = 1.6  # brings word overlap to the scale of similarity while vectors are missing
_SAME_OUTLET = 0.95  # an outlet's stories share a style, and it seldom tells one thing twice
_NO_SHARED_NAME = 0.55  # two fires, or two arrests, read alike; their names tell them apart
_SPREAD = 0.2  # a big event has many angles, so its reports need be less alike than a pair
_TITLE_WEIGHT = 1.5
_LEAST_OVERLAP = 0.08
_NEIGHBOURS = 6
_COMPARED = 6  # reports from each group, which bounds the cost of a huge event
_LEAST_CORPUS = 300  # in a small store, a word shared by two stories of five is still a rare word
_FADE_DAYS = 7  # similarity falls to about a third for reports this far apart

_REPORTS = """
SELECT number, event, grouped IS 1, published, outlet, s.title || ' ' || s.summary,
    story_terms.title, story_terms.summary, vector
FROM story_facts JOIN stories s USING (number) JOIN story_terms ON story_terms.rowid = number
LEFT JOIN story_vectors USING (number) ORDER BY number
"""


@dataclass(frozen=True)
class _Report:
    number: int
    event: int
    grouped: bool
    published: float
    outlet: str
    text: str
    title: str  # as terms
    summary: str
    vector: bytes | None

    @cached_property
    def names(self) -> frozenset[str]:
        """Their first letters only, so that "Russia" meets "Russian"."""
        capitalised = (token for token in tokens(self.text) if token[0].isupper())
        found = (token for token in capitalised if not is_common(token) or key(token) in known_by_form())
        return frozenset(term(token)[:5] for token in found if not token.endswith("day")) - FUNCTION_TERMS


def regroup(db: sqlite3.Connection) -> Iterator[tuple[int, float, int]]:
    """The event, typicality and number of each report of the events that have changed."""
    reports = [_Report(*row) for row in db.execute(_REPORTS)]
    similarity = _Similarity(reports)
    groups = _settled_groups(reports)
    waiting = [row for row, report in enumerate(reports) if not report.grouped]
    for _, one, other in sorted({link for row in waiting for link in similarity.links(row)}, reverse=True):
        if groups[one] is not groups[other] and similarity.between(groups[one], groups[other]) >= _SAME_EVENT:
            merged = sorted(groups[one] + groups[other])
            groups.update(dict.fromkeys(merged, merged))
    for group in {group[0]: group for group in groups.values()}.values():
        event = reports[group[0]].number
        if not all(reports[row].grouped and reports[row].event == event for row in group):
            for row, typical in zip(group, similarity.typicality(group), strict=True):
                yield event, typical, reports[row].number


def _settled_groups(reports: list[_Report]) -> dict[int, list[int]]:
    members: dict[int, list[int]] = defaultdict(list)
    for row, report in enumerate(reports):
        members[report.event if report.grouped else -report.number].append(row)
    return {row: group for group in members.values() for row in group}


class _Similarity:
    """Of reports, by their rows. Each pair is measured once, and only reports that share words are linked."""

    def __init__(self, reports: list[_Report]) -> None:
        self._reports = reports
        self._measured = cache(self._measure)
        self._vectors = unpacked([report.vector for report in reports])
        self._weights = _tf_idf([_counts(report) for report in reports])
        postings = defaultdict(list)
        for row, weights in enumerate(self._weights):
            for stem, weight in weights.items():
                postings[stem].append((row, weight))
        self._postings = {stem: np.array(pairs).T for stem, pairs in postings.items() if len(pairs) > 1}

    def links(self, row: int) -> Iterator[tuple[float, int, int]]:
        """The reports most like this one, if they are alike enough to be of one event."""
        for other in self._neighbours(row):
            if other != row and (similarity := self._of(row, other)) >= _SAME_EVENT / (1 + _SPREAD / 2):
                yield similarity, min(row, other), max(row, other)

    def between(self, group: list[int], other: list[int]) -> float:
        pairs = list(product(group[-_COMPARED:], other[-_COMPARED:]))
        return fmean(self._of(*pair) for pair in pairs) * (1 + _SPREAD * (1 - 2 / (len(group) + len(other))))

    def typicality(self, group: list[int]) -> list[float]:
        if len(group) < 3:
            return [1] * len(group)
        means = [fmean(self._of(one, other) for other in group[-_COMPARED:] if other != one) for one in group]
        return [mean / max(means) for mean in means]

    def _neighbours(self, row: int) -> list[int]:
        shared = [(self._postings[t], weight) for t, weight in self._weights[row].items() if t in self._postings]
        if not shared:
            return []
        rows = np.concatenate([posting[0] for posting, _ in shared]).astype(np.intp)
        overlaps = np.bincount(rows, np.concatenate([posting[1] * weight for posting, weight in shared]))
        near = np.flatnonzero(overlaps >= _LEAST_OVERLAP)
        return [int(other) for other in near[np.argsort(-overlaps[near])[: _NEIGHBOURS + 1]]]

    def _of(self, one: int, other: int) -> float:
        return self._measured(min(one, other), max(one, other))

    def _measure(self, one: int, other: int) -> float:
        first, second = self._weights[one], self._weights[other]
        overlap = sum(first[stem] * second[stem] for stem in first.keys() & second.keys())
        if self._reports[one].vector and self._reports[other].vector:
            alike = _WORDS_SHARE * overlap + (1 - _WORDS_SHARE) * float(self._vectors[one] @ self._vectors[other])
        else:
            alike = _WORDS_ALONE * overlap
        return alike * _plausibility(self._reports[one], self._reports[other])


def _plausibility(one: _Report, other: _Report) -> float:
    days = (one.published - other.published) / 86400
    strangers = one.names and other.names and one.names.isdisjoint(other.names)
    return (
        math.exp(-((days / _FADE_DAYS) ** 2))
        * (_SAME_OUTLET if one.outlet == other.outlet else 1)
        * (_NO_SHARED_NAME if strangers else 1)
    )


def _counts(report: _Report) -> dict[str, float]:
    counts = dict.fromkeys(report.summary.split()[:60], 1.0) | dict.fromkeys(report.title.split(), _TITLE_WEIGHT)
    return {stem: count for stem, count in counts.items() if stem not in FUNCTION_TERMS}


def _tf_idf(documents: list[dict[str, float]]) -> list[Mapping[str, float]]:
    corpus = max(len(documents), _LEAST_CORPUS)
    holders = Counter(stem for document in documents for stem in document)
    # A term that no other story holds says nothing about which are alike, so it counts as merely rare.
    rarity = {stem: math.log(1 + corpus / max(count, corpus / 75)) for stem, count in holders.items()}
    return [_unit({stem: count * rarity[stem] for stem, count in document.items()}) for document in documents]


def _unit(weights: dict[str, float]) -> Mapping[str, float]:
    length = math.hypot(*weights.values())
    return {stem: weight / length for stem, weight in weights.items()}
