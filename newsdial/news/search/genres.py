"""A story's genres, from its section where it has one and from what it says where it has not."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from newsdial.encoder import SentenceEncoder, unit
from newsdial.language import ONTOLOGY
from newsdial.names import Name, known_names, read_class
from newsdial.news.search.embeddings import Floats
from newsdial.news.search.terms import terms
from newsdial.text import words

_ENOUGH_CUES = 2  # one in the title counts double
# Set by hand; benchmarks.search shows the effect.
_CLOSE = 0.26  # cosine with the mean of a genre's cues
_AHEAD = 0.04  # of the next genre
_BEHIND = 0.1  # the best genre
_PLACES = ("world", "local")  # these say where a story is, which its meaning does not
_FORMS = {"opinion", "obituaries"}  # these are kinds of writing, which any label may tell
_WITHIN = {"music": "entertainment"}


def genre_called(text: str) -> str:
    """The genre that these words name, or ""."""
    return _genres_by_form().get(words(text), "")


def genres_by_words(
    title: Sequence[str], summary: Sequence[str], sections: Sequence[str], categories: Sequence[str], label: str
) -> set[str]:
    """The title and summary come as terms. `label` is what stands before a colon in the title."""
    title_runs, summary_runs = _runs(title), _runs(summary[:60])
    cued = {g for g, cues in _cues().items() if 2 * len(cues & title_runs) + len(cues & summary_runs) >= _ENOUGH_CUES}
    # Publishers file a story under many categories. Only the first is its section.
    labels = [*sections, *(part for category in categories[:1] for part in category.split(">"))]
    forms = _FORMS & set(map(genre_called, (label, *categories)))
    return _widened(cued | forms | set(filter(None, map(genre_called, labels))))


def genres_by_meaning(model: SentenceEncoder, vector: Floats, by_words: set[str]) -> set[str]:
    """Adds a genre that the story is plainly of, and drops those that its words or section only suggested."""
    cosines = {genre: float(centre @ vector) for genre, centre in _centres(model).items()}
    best, second, *_ = sorted(cosines, key=lambda genre: -cosines[genre])
    kept = {genre for genre in by_words if cosines.get(genre, 1) > cosines[best] - _BEHIND}
    is_plain = cosines[best] >= _CLOSE and cosines[best] - cosines[second] >= _AHEAD
    return _widened(kept | {best} if is_plain else kept)


def _widened(genres: set[str]) -> set[str]:
    return genres | {_WITHIN[genre] for genre in genres & _WITHIN.keys()}


def _runs(found: Sequence[str]) -> set[str]:
    return {*found, *map(" ".join, pairwise(found))}


@cache
def _genres_by_form() -> dict[tuple[str, ...], str]:
    return {words(form): genre.value for genre in known_names("GENRE") for form in genre.forms}


@cache
def _cue_lists() -> tuple[Name, ...]:
    return read_class("GENRE", ONTOLOGY / "genre-cues.txt")


@cache
def _cues() -> dict[str, frozenset[str]]:
    return {genre.value: frozenset(" ".join(terms(cue)) for cue in genre.aliases) for genre in _cue_lists()}


@cache
def _centres(model: SentenceEncoder) -> dict[str, Floats]:
    return {genre.value: _centre(model, genre.forms) for genre in _cue_lists() if genre.value not in _PLACES}


def _centre(model: SentenceEncoder, cues: Sequence[str]) -> Floats:
    first, *rest = (model.vector(", ".join(cues[start : start + 8])) for start in range(0, len(cues), 8))
    return unit(sum(rest, first))
