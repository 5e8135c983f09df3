"""Stories by their meaning as a whole: like another story, like a loose description, or cheerful."""

from collections.abc import Sequence

import numpy as np

from newsdial.language import phrase
from newsdial.news.search.relevance import RelevanceScorer, rarity
from newsdial.news.search.story_index import Mask, Rows, Scores, StoryIndex

# Set by hand; benchmarks.conversation shows the effect.
_SAME_STORY, _WITHIN_DAYS = 0.6, 3  # the cosine of two reports of one running story
_MUCH_ALIKE, _AKIN = 0.45, 0.33  # a lower cosine will do with such a kinship
_WORDS_WEIGHT = 0.5  # of the share of a description's words that a story holds, beside their cosine
_FITS_AMONG_FEW, _FITS_AMONG_ALL, _CLEAR_LEAD = 0.42, 0.75, 0.1
_CHEERFUL = 0.04


def like(index: StoryIndex, scorer: RelevanceScorer, row: int) -> Rows:
    """The other stories that tell of the same thing, likest first."""
    if (embeddings := scorer.embeddings()) is None:
        return np.array([], np.intp)
    cosines = embeddings.likeness([row]) * (np.abs(index.published - index.published[row]) < _WITHIN_DAYS * 86_400)
    is_akin = (cosines >= _MUCH_ALIKE) & (kinship(scorer, index.story(row).title) >= _AKIN)
    rows = np.flatnonzero(((cosines >= _SAME_STORY) | is_akin) & (np.arange(len(index)) != row))
    return np.asarray(rows[np.argsort(-cosines[rows], kind="stable")])


def kinship(scorer: RelevanceScorer, title: str) -> Scores:
    """For each story, the share of a headline's words that it has, the rarer counting for more."""
    held = np.array([scorer.strength(term) > 0 for term in scorer.query_terms([title]) if not term.vague], float)
    return np.average(held, axis=0, weights=rarity(held)) if held.size else np.zeros(1)


def described(index: StoryIndex, scorer: RelevanceScorer, topics: Sequence[str], among: Rows | None) -> int | None:
    """The row that a description fits, though some of its words may be the listener's own, if one clearly does."""
    terms, embeddings = scorer.query_terms(topics), scorer.embeddings()
    rows = np.arange(len(index)) if among is None else among
    if not (terms and len(rows)):
        return None
    held = np.array([scorer.strength(term) for term in terms]) > 0
    scores = _WORDS_WEIGHT * np.average(held, axis=0, weights=rarity(held.astype(float)))
    scores = scores + embeddings.closeness(" ".join(topics)) if embeddings else 2 * scores
    best = rows[np.argmax(scores[rows])]
    rivals = scores[rows[index.events[rows] != index.events[best]]].max(initial=0)
    if among is None:
        return int(best) if scores[best] >= _FITS_AMONG_ALL else None
    return int(best) if scores[best] >= max(_FITS_AMONG_FEW, rivals + _CLEAR_LEAD) else None


def cheerful(index: StoryIndex, scorer: RelevanceScorer) -> tuple[Mask, Scores]:
    if (embeddings := scorer.embeddings()) is None:
        return index.in_genre("entertainment") | index.in_genre("science"), index.published
    grim = np.max([embeddings.closeness(text) for text in phrase("meaning.grim").split(". ")], axis=0)
    glad = np.max([embeddings.closeness(text) for text in phrase("meaning.cheerful").split(". ")], axis=0)
    return glad - grim > _CHEERFUL, glad - grim
