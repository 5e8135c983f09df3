"""A running story in a few reports: how it began, the turns that it took, and where it stands."""

from collections.abc import Iterator

import numpy as np

from newsdial.news.events.ranking import fitness
from newsdial.news.search.embeddings import StoryEmbeddings
from newsdial.news.search.story_index import Mask, Scores, StoryIndex

_DAY = 86_400
# From a search on the tuning week of benchmarks.storylines.
_TEMPERATURE = 0.18  # a report that is so much less relevant has a third of the say in which storyline is meant
_LIKENESS, _SAME_STORYLINE, _ABOUT = 0.7, 0.25, 0.1  # what each adds to a report's relevance
_BELONGS, _SQUARELY = 0.6, 0.75  # membership: the least for either end of the story, and for a turn
_START_HALF_LIFE, _LATEST_HALF_LIFE = 0.4 * _DAY, 0.3 * _DAY
_PLAIN = 0.4
_SAME_NEWS = 0.75  # a cosine
_TURNS = 2


def membership(
    index: StoryIndex, embeddings: StoryEmbeddings | None, about: Mask, relevance: Scores, current: Scores
) -> Scores:
    """How surely each report is part of the running story that a topic means, up to 1.

    The listener's words find its storyline. That storyline's reports then find those that put it in other words,
    which is pseudo-relevance feedback.
    """
    say = np.exp((relevance - relevance[about].max()) / _TEMPERATURE) * (0.5 + index.plainness) * current
    is_within = index.storylines == np.argmax(np.bincount(index.storylines[about], say[about]))
    seeds = np.flatnonzero(about & is_within)
    score = relevance + _SAME_STORYLINE * is_within + _ABOUT * about
    if embeddings:
        score += _LIKENESS * np.minimum(embeddings.likeness(seeds), _SAME_NEWS)
    return np.asarray(np.minimum(score / np.median(score[seeds]), 1))


def timeline(index: StoryIndex, embeddings: StoryEmbeddings | None, members: Scores) -> list[int]:
    """Oldest first. A column or a feature counts only where no plain report is near it in time."""
    rows = np.flatnonzero(members >= _BELONGS)
    times, breadth = index.published[rows], np.bincount(index.events)[index.events[rows]]
    sure, fit = members[rows] ** 3, fitness(index)[rows]
    as_start = sure * (0.3 + index.plainness[rows]) * 0.5 ** ((times - times.min()) / _START_HALF_LIFE)
    as_latest = sure * (0.15 + fit) * breadth**0.2 * 0.5 ** ((times.max() - times) / _LATEST_HALF_LIFE)
    first, last = int(rows[np.argmax(as_start)]), int(rows[np.argmax(as_latest)])
    if index.published[last] <= index.published[first]:
        return [last]
    between = (times > index.published[first]) & (times < index.published[last])
    between &= (index.plainness[rows] >= _PLAIN) & (members[rows] >= _SQUARELY)
    candidates = rows[between][np.argsort(-(sure * fit * breadth)[between], kind="stable")]
    turns = _turns(index, embeddings, candidates.tolist(), [first, last])
    return [first, *sorted(turns, key=index.published.__getitem__), last]


def _turns(index: StoryIndex, embeddings: StoryEmbeddings | None, rows: list[int], told: list[int]) -> Iterator[int]:
    for row in rows:
        is_told = index.events[row] in index.events[told] or (
            embeddings is not None and embeddings.cosines(row, told).max() >= _SAME_NEWS
        )
        if not is_told and len(told) < 2 + _TURNS:
            told.append(row)
            yield row
