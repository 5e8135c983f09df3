"""Which events matter most, and which report should lead each.

An event's worth grows with how many outlets have it and its storyline, how high they place it, how much its subject
matters and how fresh it is.
"""

from datetime import datetime

import numpy as np

from newsdial.language import word_list
from newsdial.news.search.relevance import Relevance
from newsdial.news.search.story_index import CLOCK_SKEW, Mask, Rows, Scores, StoryIndex

_HOUR = 3600
_STALE = 72 * _HOUR  # a top story is at most this much older than the newest one
_UNDATED_AGE = 12 * _HOUR  # added to the time since an undated story was first seen
_STATE_OUTLETS = word_list("feeds.state_outlets")

# From a search on the tuning week of benchmarks.storylines.
_HALF_LIFE, _LEAD_HALF_LIFE = 30 * _HOUR, 12 * _HOUR
_PLACES = 5  # so far down a feed, a story has lost half of what its place can give
_MORE_REPORTS = 0.4  # of an outlet's further reports, beside its first
_OF_ITS_STORYLINE = 0.85  # the share of an event's worth
_PER_IMPORTANCE = 0.4  # in the exponent
_SIDE_PIECE = 0.3  # what is left of an event's worth if it has no plain report
# Set by hand. Each scales down a report's claim to lead its event.
_NO_SUMMARY, _STATE_RUN, _OVERTAKEN = 0.7, 0.3, 0.1
# Each story already listed from an outlet or a storyline scales down its next one by these.
_CROWDING, _REDUNDANCY = 0.8, 0.45
_FIRST_PLACES, _MOST_OF_THOSE = 6, 2
# On the scale of relevance. Among stories that are squarely about a topic, big, plain and fresh news comes first.
_WORTH_WEIGHT, _PLAIN_WEIGHT, _FRESH_WEIGHT, _OLD_TOLL, _AS_RELEVANT = 0.5, 0.1, 0.1, 0.2, 0.12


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


def fitness(index: StoryIndex) -> Scores:
    """How well each report would tell its event, whatever its age: plain, typical and with the latest figures."""
    penalties = np.where(index.summarised, 1, _NO_SUMMARY) * np.where(index.overtaken, _OVERTAKEN, 1)
    penalties *= np.where(index.from_outlets(_STATE_OUTLETS), _STATE_RUN, 1)
    return np.asarray((0.02 + index.plainness) * index.typical * penalties)


def claim_to_lead(index: StoryIndex, now: datetime) -> Scores:
    """1 for each event's plainest and newest report."""
    claim = fitness(index) * 0.5 ** (ages(index, now) / _LEAD_HALF_LIFE) + 1e-300
    return np.asarray(claim / _best_of(index.events, claim))


def prominence(index: StoryIndex, now: datetime) -> Scores:
    """From 0 to 1: the worth of each report's event."""
    age = ages(index, now)
    freshness = 0.5 ** ((age - age.min(initial=np.inf)) / _HALF_LIFE)
    attention = freshness * (0.3 + 0.7 / (1 + index.positions / _PLACES)) * (2 + index.plainness)
    own, wider = (_breadth(index, groups, attention) for groups in (index.events, index.storylines))
    is_news = _SIDE_PIECE + _best_of(index.events, index.plainness)
    voices = np.bincount(index.events, 0.1 + index.plainness)
    importance = (np.bincount(index.events, index.importance * (0.1 + index.plainness)) / voices)[index.events]
    worth = own ** (1 - _OF_ITS_STORYLINE) * wider**_OF_ITS_STORYLINE * np.exp(_PER_IMPORTANCE * importance) * is_news
    worth *= np.sqrt(_best_of(index.events, freshness))
    return np.asarray(worth / worth.max(initial=1e-300))


def _best_of(groups: Rows, scores: Scores) -> Scores:
    """For each story, the highest score in its group."""
    best = np.zeros(len(groups))
    np.maximum.at(best, groups, scores)
    return best[groups]


def _breadth(index: StoryIndex, groups: Rows, attention: Scores) -> Scores:
    """For each story, the attention that its group gets. An outlet's first report counts for most."""
    by_outlet = np.unique(groups * len(index.outlet_names) + index.outlets, return_inverse=True)[1]
    best, total = _best_of(by_outlet, attention), np.bincount(by_outlet, attention)[by_outlet]
    shares = (best + _MORE_REPORTS * np.log1p(total - best)) / np.bincount(by_outlet)[by_outlet]
    return np.asarray(np.bincount(groups, shares)[groups])


def one_of_each_event(index: StoryIndex, chosen: Mask, score: Scores, claim: Scores) -> Rows:
    """The events by their best scores, each as its chosen report with the best claim."""
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(-claim[rows], kind="stable")]
    leads = rows[np.sort(np.unique(index.events[rows], return_index=True)[1])]
    best = np.full(len(index), -np.inf)
    np.maximum.at(best, index.events[rows], score[rows])
    return np.asarray(leads[np.argsort(-best[index.events[leads]], kind="stable")])


def on_a_topic(index: StoryIndex, now: datetime, found: Relevance, is_new: Mask, worth: Scores, claim: Scores) -> Rows:
    """The events by relevance, each as the fittest of its reports that are about as relevant as any."""
    freshness = 0.5 ** (ages(index, now) / _LEAD_HALF_LIFE)
    merit = _WORTH_WEIGHT * np.sqrt(worth) + _PLAIN_WEIGHT * index.plainness + _FRESH_WEIGHT * freshness
    score = found.score + found.by_words**2 * merit
    behind = _best_of(index.events, found.score * found.about) - found.score
    lead = claim * np.exp(-np.maximum(behind - _AS_RELEVANT, 0) / _AS_RELEVANT)
    return one_of_each_event(
        index, found.about & is_new, score - _OLD_TOLL * index.overtaken - staleness(index, now), lead
    )


def front_page(index: StoryIndex, chosen: Mask, worth: Scores, claim: Scores) -> Rows:
    """One report of each event, ranked so that neither an outlet nor a storyline floods the top of the list."""
    rows = one_of_each_event(index, chosen, worth * np.sqrt(claim), claim)
    # An event that many cover is hardly its lead's outlet's own.
    crowding = (
        np.minimum(_earlier_of_same(index.outlets[rows]), 50) / np.bincount(index.events)[index.events[rows]] ** 2
    )
    repeats = np.minimum(_earlier_of_same(index.storylines[rows]), 50)
    crowded = worth[rows] * np.sqrt(claim[rows]) * _CROWDING**crowding * _REDUNDANCY**repeats
    rows = rows[np.argsort(-crowded, kind="stable")]
    first = np.flatnonzero(_earlier_of_same(index.storylines[rows]) < _MOST_OF_THOSE)[:_FIRST_PLACES]
    return np.concatenate([rows[first], np.delete(rows, first)])


def _earlier_of_same(codes: Rows) -> Rows:
    """For each code, how many times it has come before."""
    order = np.argsort(codes, kind="stable")
    counts = np.empty_like(codes)
    counts[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return counts
