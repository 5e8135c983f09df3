"""Which of the stories on offer a listener means by a title, part of one, or what it is about."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from newsdial.news.edition.clues import Clue
from newsdial.news.edition.relevance import Judge, Relevance
from newsdial.news.edition.shelf import Shelf
from newsdial.news.stories import Story

_CLEAR_LEAD = 0.25
_IN_SUMMARY = 0.5  # beside the title, which is what the listener has heard


def choose(shelf: Shelf, judge: Judge, stories: Sequence[Story], topics: Sequence[str]) -> tuple[Story, ...]:
    places = [shelf.place_of[story.id] for story in stories if story.id in shelf.place_of]
    found = judge.relevance(topics, within=np.isin(shelf.events, shelf.events[places]))
    clues = [Clue.of(concept) for concept in judge.concepts(found.topics)]
    scores = {story: score for story in stories if (score := _score(shelf, found, clues, story))}
    best = max(scores.values(), default=0)
    return tuple(sorted((story for story in scores if best - scores[story] < _CLEAR_LEAD), key=lambda s: -scores[s]))


def _score(shelf: Shelf, found: Relevance, clues: list[Clue], story: Story) -> float:
    """Zero if the story is not meant. A saved story may have left the shelf, so its own words count too."""
    worths = [max(clue.worth_in(story.title), _IN_SUMMARY * clue.worth_in(story.summary)) for clue in clues]
    if (place := shelf.place_of.get(story.id)) is None:
        needed = [worth for clue, worth in zip(clues, worths, strict=True) if not clue.concept.vague]
        return 2 * fmean(worths) if needed and all(needed) else 0
    is_meant = found.about[shelf.events == shelf.events[place]].any()
    return fmean(worths) + found.score[place] + 1e-6 if is_meant else 0
