"""Which stories matter most: breadth of coverage, the publisher's own order, and freshness."""

from collections.abc import Iterable, Iterator
from datetime import datetime

import numpy as np

from newsdial.news.search.story_index import Mask, Rows, Scores, StoryIndex
from newsdial.news.search.terms import FUNCTION_TERMS, terms

_HOUR = 3600
CLOCK_SKEW = 2 * _HOUR  # a story dated further ahead than this has a wrong date
_STALE = 72 * _HOUR  # a top story is at most this much older than the newest one
_UNDATED_AGE = 12 * _HOUR  # added to the time since an undated story was first seen
_HALF_LIFE = 30 * _HOUR
_CROWDING = 0.75  # each story already listed from an outlet scales down its next one by this
_REDUNDANCY = 0.5  # the same, for each listed story on its subject
_TOP = 60  # how far down the list subjects are compared


def believably_dated(index: StoryIndex, now: datetime) -> Mask:
    return index.published <= now.timestamp() + CLOCK_SKEW


def ages(index: StoryIndex, now: datetime) -> Scores:
    """In seconds. A story from the future counts as stale."""
    elapsed = np.maximum(now.timestamp() - index.published, 0) + _UNDATED_AGE * ~index.dated
    oldest = float(elapsed.max(initial=0)) + _STALE
    return np.asarray(np.where(believably_dated(index, now), elapsed, oldest))


def recent(index: StoryIndex, now: datetime, among: Mask) -> Mask:
    """Measured from the newest of them, so that there are still top stories after days offline."""
    age = ages(index, now)
    return among & (age < float(age[among].min(initial=np.inf)) + _STALE)


def staleness(index: StoryIndex, now: datetime) -> Scores:
    """What a story loses in relevance by age: nothing at first, and most of 1 after a fortnight."""
    return np.asarray(1 - 0.5 ** (np.maximum(ages(index, now) - _STALE, 0) / (2 * _STALE)))


def prominence(index: StoryIndex, now: datetime) -> Scores:
    """From 0 to 1. Among the reports of an event, the one that makes the best lead scores highest."""
    placing = 1 / (1 + index.positions / 5)
    best_placing = np.zeros(len(index))
    np.maximum.at(best_placing, index.events, placing)
    breadth = np.log2(_coverage(index)) + 0.4 * np.log2(np.bincount(index.events)[index.events])
    worth = 0.1 + breadth + 0.4 * best_placing[index.events] + 0.3 * placing
    score = worth * index.typical**2 * np.where(index.summarised, 1, 0.6) * 0.5 ** (ages(index, now) / _HALF_LIFE)
    return np.asarray(score / score.max(initial=1e-12))


def _coverage(index: StoryIndex) -> Rows:
    """How many outlets report each story's event."""
    pairs = np.unique(index.events * len(index.outlet_names) + index.outlets)
    return np.bincount(pairs // max(len(index.outlet_names), 1))[index.events]


def one_of_each_event(index: StoryIndex, chosen: Mask, score: Scores) -> Rows:
    """The best report of each event, best first."""
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(-score[rows], kind="stable")]
    return rows[np.sort(np.unique(index.events[rows], return_index=True)[1])]


def front_page(index: StoryIndex, chosen: Mask, score: Scores) -> Rows:
    """One report of each event, ranked so that neither an outlet nor a subject floods the top of the list."""
    rows = one_of_each_event(index, chosen, score)
    # An event that many cover is hardly its lead's outlet's own.
    crowding = np.minimum(_earlier_of_same(index.outlets[rows]), 50) / _coverage(index)[rows] ** 2
    crowded = score[rows] * _CROWDING**crowding
    order = np.argsort(-crowded, kind="stable")
    rows, crowded = rows[order], crowded[order]
    crowded[:_TOP] *= _REDUNDANCY ** np.array(list(_earlier_on_subject(index.titles[row] for row in rows[:_TOP])))
    return rows[np.argsort(-crowded, kind="stable")]


def _earlier_of_same(codes: Rows) -> Rows:
    """For each code, how many times it has come before."""
    order = np.argsort(codes, kind="stable")
    counts = np.empty_like(codes)
    counts[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return counts


def _earlier_on_subject(titles: Iterable[str]) -> Iterator[int]:
    """For each title, how many earlier ones share two words with it: a big event has side stories."""
    earlier: list[frozenset[str]] = []
    for title in titles:
        own = frozenset(terms(title)) - FUNCTION_TERMS
        yield sum(len(own & other) >= 2 for other in earlier)
        earlier.append(own)
