"""Which stories matter most: breadth of coverage, the publisher's own order, and freshness."""

from collections import Counter
from datetime import datetime

import numpy as np

from newsdial.news.edition.shelf import Mask, Places, Scores, Shelf

_HOUR = 3600
CLOCK_SKEW = 2 * _HOUR  # a story dated further ahead than this has a wrong date
_STALE = 72 * _HOUR  # a top story is at most this much older than the newest one
_UNDATED_AGE = 12 * _HOUR  # added to the time since an undated story was first seen
_HALF_LIFE = 24 * _HOUR
_CROWDING = 0.75  # each story already listed from an outlet scales down its next one by this


def believably_dated(shelf: Shelf, now: datetime) -> Mask:
    return shelf.published <= now.timestamp() + CLOCK_SKEW


def ages(shelf: Shelf, now: datetime) -> Scores:
    """In seconds. A story from the future counts as stale."""
    elapsed = np.maximum(now.timestamp() - shelf.published, 0) + _UNDATED_AGE * ~shelf.dated
    oldest = elapsed.max(initial=0) + _STALE
    return np.where(believably_dated(shelf, now), elapsed, oldest)


def recent(shelf: Shelf, now: datetime, among: Mask) -> Mask:
    """Measured from the newest of them, so that there are still top stories after days offline."""
    age = ages(shelf, now)
    return among & (age < age[among].min(initial=np.inf) + _STALE)


def prominence(shelf: Shelf, now: datetime) -> Scores:
    """From 0 to 1. Among the reports of an event, the one that makes the best lead scores highest."""
    pairs = np.unique(shelf.events * len(shelf.outlet_names) + shelf.outlets)
    outlets = np.bincount(pairs // max(len(shelf.outlet_names), 1))[shelf.events]
    placing = 1 / (1 + shelf.positions / 5)
    best_placing = np.zeros(len(shelf))
    np.maximum.at(best_placing, shelf.events, placing)
    told = np.fromiter(map(bool, shelf.summaries), dtype=bool, count=len(shelf))
    worth = 0.1 + np.log2(outlets) + 0.5 * best_placing[shelf.events] + 0.4 * placing
    score = worth * np.where(told, 1, 0.6) * 0.5 ** (ages(shelf, now) / _HALF_LIFE)
    return np.asarray(score / score.max(initial=1e-12))


def one_of_each_event(shelf: Shelf, chosen: Mask, score: Scores) -> Places:
    """The best report of each event, best first."""
    places = np.flatnonzero(chosen)
    places = places[np.argsort(-score[places], kind="stable")]
    return places[np.sort(np.unique(shelf.events[places], return_index=True)[1])]


def varied(shelf: Shelf, places: Places, score: Scores) -> Places:
    """Reorders a ranked list so that no outlet floods it."""
    listed: Counter[int] = Counter()
    crowding = np.ones(len(places))
    for rank, outlet in enumerate(shelf.outlets[places].tolist()):
        crowding[rank] = _CROWDING ** min(listed[outlet], 50)
        listed[outlet] += 1
    return places[np.argsort(-score[places] * crowding, kind="stable")]
