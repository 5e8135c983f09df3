"""Which stories matter most: breadth of coverage, the publisher's own order, and freshness."""

from collections.abc import Iterable, Iterator
from datetime import datetime

import numpy as np

from newsdial.news.edition.shelf import Mask, Places, Scores, Shelf
from newsdial.news.edition.terms import FUNCTION_TERMS, terms

_HOUR = 3600
CLOCK_SKEW = 2 * _HOUR  # a story dated further ahead than this has a wrong date
_STALE = 72 * _HOUR  # a top story is at most this much older than the newest one
_UNDATED_AGE = 12 * _HOUR  # added to the time since an undated story was first seen
_HALF_LIFE = 30 * _HOUR
_CROWDING = 0.75  # each story already listed from an outlet scales down its next one by this
_ECHO = 0.5  # the same, for each listed story on its subject
_TOP = 60  # how far down the list subjects are compared


def believably_dated(shelf: Shelf, now: datetime) -> Mask:
    return shelf.published <= now.timestamp() + CLOCK_SKEW


def ages(shelf: Shelf, now: datetime) -> Scores:
    """In seconds. A story from the future counts as stale."""
    elapsed = np.maximum(now.timestamp() - shelf.published, 0) + _UNDATED_AGE * ~shelf.dated
    oldest = float(elapsed.max(initial=0)) + _STALE
    return np.asarray(np.where(believably_dated(shelf, now), elapsed, oldest))


def recent(shelf: Shelf, now: datetime, among: Mask) -> Mask:
    """Measured from the newest of them, so that there are still top stories after days offline."""
    age = ages(shelf, now)
    return among & (age < float(age[among].min(initial=np.inf)) + _STALE)


def staleness(shelf: Shelf, now: datetime) -> Scores:
    """What a story loses in relevance by age: nothing at first, and most of 1 after a fortnight."""
    return np.asarray(1 - 0.5 ** (np.maximum(ages(shelf, now) - _STALE, 0) / (2 * _STALE)))


def prominence(shelf: Shelf, now: datetime) -> Scores:
    """From 0 to 1. Among the reports of an event, the one that makes the best lead scores highest."""
    placing = 1 / (1 + shelf.positions / 5)
    best_placing = np.zeros(len(shelf))
    np.maximum.at(best_placing, shelf.events, placing)
    breadth = np.log2(_coverage(shelf)) + 0.4 * np.log2(np.bincount(shelf.events)[shelf.events])
    worth = 0.1 + breadth + 0.4 * best_placing[shelf.events] + 0.3 * placing
    score = worth * shelf.typical**2 * np.where(shelf.summarised, 1, 0.6) * 0.5 ** (ages(shelf, now) / _HALF_LIFE)
    return np.asarray(score / score.max(initial=1e-12))


def _coverage(shelf: Shelf) -> Places:
    """How many outlets report each story's event."""
    pairs = np.unique(shelf.events * len(shelf.outlet_names) + shelf.outlets)
    return np.bincount(pairs // max(len(shelf.outlet_names), 1))[shelf.events]


def one_of_each_event(shelf: Shelf, chosen: Mask, score: Scores) -> Places:
    """The best report of each event, best first."""
    places = np.flatnonzero(chosen)
    places = places[np.argsort(-score[places], kind="stable")]
    return places[np.sort(np.unique(shelf.events[places], return_index=True)[1])]


def front_page(shelf: Shelf, chosen: Mask, score: Scores) -> Places:
    """One report of each event, ranked so that neither an outlet nor a subject floods the top of the list."""
    places = one_of_each_event(shelf, chosen, score)
    # An event that many cover is hardly its lead's outlet's own.
    crowding = np.minimum(_earlier_of_same(shelf.outlets[places]), 50) / _coverage(shelf)[places] ** 2
    crowded = score[places] * _CROWDING**crowding
    order = np.argsort(-crowded, kind="stable")
    places, crowded = places[order], crowded[order]
    crowded[:_TOP] *= _ECHO ** np.array(list(_echoes(shelf.titles[place] for place in places[:_TOP])))
    return places[np.argsort(-crowded, kind="stable")]


def _earlier_of_same(codes: Places) -> Places:
    """For each code, how many times it has come before."""
    order = np.argsort(codes, kind="stable")
    counts = np.empty_like(codes)
    counts[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return counts


def _echoes(titles: Iterable[str]) -> Iterator[int]:
    """For each title, how many earlier ones share two words with it: a big event has side stories."""
    earlier: list[frozenset[str]] = []
    for title in titles:
        own = frozenset(terms(title)) - FUNCTION_TERMS
        yield sum(len(own & other) >= 2 for other in earlier)
        earlier.append(own)
