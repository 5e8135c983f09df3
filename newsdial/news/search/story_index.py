"""A snapshot of the current stories. Each has a row, which indexes every array of facts and scores."""

import sqlite3
import threading
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsdial.news.search.terms import is_common, terms
from newsdial.news.stories import Story

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Scores = NDArray[np.float64]

WINDOW = timedelta(days=31)  # nothing older is news, whichever feed still lists it
CLOCK_SKEW = 2 * 3600  # seconds; a story dated further ahead has a wrong date, or the clock has been put back
# Set by hand; benchmarks.search shows the effect.
IN_TITLE, IN_SUMMARY, IN_TAGS = 0.55, 0.3, 0.15  # what a mention says about a story; they add up to 1
UNLISTED = 1000  # the position of a story that has dropped off its feeds

_STORY = "id, title, summary, link, outlet, published, dated, byline, language"
_CURRENT = f"""
SELECT {_STORY}, number, event, storyline, typical, overtaken, plainness, importance, genres,
    coalesce((SELECT min(position) FROM listings WHERE story = id), {UNLISTED}) AS position
FROM stories JOIN story_facts USING (number)
WHERE +published > ? AND (position < {UNLISTED} OR +published < ?) ORDER BY number
"""


class StoryIndex:
    """Its rows are fixed when it is made, whatever is stored later. Safe on several threads."""

    def __init__(self, db: sqlite3.Connection, now: datetime) -> None:
        self._db, self._lock = db, threading.Lock()
        self._rows = self.select(_CURRENT, (now - WINDOW).timestamp(), now.timestamp() + CLOCK_SKEW)
        columns = list(zip(*self._rows, strict=True)) or [()] * 18
        ids, self.titles, self.summaries, _, outlets, published, dated, self.bylines, languages = columns[:9]
        numbers, events, storylines, typical, overtaken, plainness, importance, genres, positions = columns[9:]
        self.plainness: Scores = np.array(plainness, dtype=float) * [not language for language in languages]
        self.overtaken: Mask = np.array(overtaken, dtype=bool)
        self.importance: Scores = np.array(importance, dtype=float)
        self.storylines: Rows = np.unique(np.array(storylines, dtype=np.intp), return_inverse=True)[1]
        self.typical: Scores = np.array(typical, dtype=float)
        self.summarised: Mask = np.array(list(map(bool, self.summaries)), dtype=bool)
        self.row_of: dict[str, int] = dict(zip(ids, range(len(ids)), strict=True))
        self.published: Scores = np.array(published, dtype=float)
        self.dated: Mask = np.array(dated, dtype=bool)
        self.positions: Scores = np.array(positions, dtype=float)
        self.numbers: Rows = np.array(numbers, dtype=np.intp)
        self.events: Rows = np.unique(np.array(events, dtype=np.intp), return_inverse=True)[1]
        self.outlet_names, self.outlets = _coded(outlets)
        self._genre_lists, self._genres = _coded(genres)

    def __len__(self) -> int:
        return len(self._rows)

    def select(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._db.execute(sql, parameters).fetchall()

    def story(self, row: int | np.intp) -> Story:
        story_id, title, summary, link, outlet, published, dated, byline, language = self._rows[row][:9]
        when = datetime.fromtimestamp(published, UTC)
        return Story(story_id, title, summary, link, outlet, when, bool(dated), byline, language)

    def text(self, row: int) -> str:
        return f"{self.titles[row]}. {self.summaries[row]}"

    def in_genre(self, genre: str) -> Mask:
        return np.isin(self._genres, [code for code, names in enumerate(self._genre_lists) if genre in names.split()])

    def from_outlets(self, names: Iterable[str]) -> Mask:
        return np.isin(self.outlets, [self.outlet_names.index(name) for name in names if name in self.outlet_names])

    def mentions(self, forms: Sequence[str]) -> Scores:
        """How much each story is about any of these, from 0 to 1. "Turkey" is not found in "roast turkey"."""
        capitalised = [form for form in forms if form.istitle() and is_common(form)]
        others = [form for form in forms if form not in capitalised]
        score = np.zeros(len(self))
        score[self.holding("tags", map(terms, forms))] = IN_TAGS
        for column, texts, worth in ("title", self.titles, IN_TITLE), ("summary", self.summaries, IN_SUMMARY):
            candidates = self.holding(column, map(terms, capitalised)).tolist()
            held = np.zeros(len(self), dtype=bool)
            held[[row for row in candidates if any(form in texts[row] for form in capitalised)]] = True
            held[self.holding(column, map(terms, others))] = True
            score += worth * held
        return score

    def holding(self, columns: str, phrases: Iterable[Sequence[str]]) -> Rows:
        """The stories that have any of these runs of terms in any of the columns."""
        # Terms are letters and digits only, so nothing in them can be taken for search syntax.
        query = " OR ".join({f'"{" ".join(phrase)}"' for phrase in phrases if phrase})
        if not query or not self:
            return np.array([], dtype=np.intp)
        sql = "SELECT group_concat(rowid) FROM story_terms WHERE story_terms MATCH ?"
        numbers = np.fromstring(self.select(sql, f"{{{columns}}}: ({query})")[0][0] or "", dtype=np.intp, sep=",")
        rows = np.searchsorted(self.numbers[:-1], numbers)
        return np.asarray(rows[self.numbers[rows] == numbers])  # a later refresh may have added others


def _coded(values: Sequence[str]) -> tuple[list[str], Rows]:
    codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
    return list(codes), np.array([codes[value] for value in values], dtype=np.intp)
