"""What is new to a listener."""

from collections.abc import Mapping

import numpy as np

from newsdial.news.events.tolls import highest, is_overtaken, tolls
from newsdial.news.identity import has_moved_on
from newsdial.news.search.story_index import Mask, StoryIndex
from newsdial.news.search.terms import share_of

# Set by hand on the tuning week of benchmarks.storylines.
_LATER = 10 * 3600  # seconds; sooner than this, another outlet is most likely telling the same news
_SUPERSEDED = 24 * 3600  # a storyline's report that is so much older than one that was heard is no news
_KNOWN_WORDS = 0.55  # a headline with a greater share of them retells what was known


def unheard(index: StoryIndex, heard: Mapping[str, str]) -> Mask:
    """`heard` has the headline that each story had then.

    Another report of an event that was heard is not new, unless it raises a toll or tells of a later turn.
    """
    known = {row: title for story, title in heard.items() if (row := index.row_of.get(story)) is not None}
    rows = [row for row, title in known.items() if not has_moved_on(title, index.titles[row])]
    is_new = ~np.isin(index.events, index.events[rows])
    last_heard = np.full(len(index), -np.inf)
    np.maximum.at(last_heard, index.storylines[rows], index.published[rows])
    is_new &= index.published > last_heard[index.storylines] - _SUPERSEDED
    is_heard = np.isin(np.arange(len(index)), rows)
    for event in set(index.events[rows]) & set(index.events[~is_heard]):
        is_report = index.events == event
        told = np.flatnonzero(is_report & is_heard).tolist()
        texts, heard_at = list(map(index.text, told)), index.published[told].max()
        for row in np.flatnonzero(is_report & ~is_heard).tolist():
            is_later = index.published[row] > heard_at + _LATER
            is_a_turn = is_later and share_of(index.titles[row], " ".join(texts)) < _KNOWN_WORDS
            is_new[row] = is_a_turn or (index.overtaken[told].any() and _raises(index.text(row), highest(texts)))
    return is_new


def _raises(text: str, told: Mapping[str, int]) -> bool:
    return any(told.get(fate, toll) < toll for fate, toll in tolls(text).items()) and not is_overtaken(text, told)
