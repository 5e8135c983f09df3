"""The news as it stood at the last refresh, and everything that can be asked of it."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache

import numpy as np

from newsdial.errors import Problem
from newsdial.names import Name, known_names
from newsdial.news.entities.gazetteer import key
from newsdial.news.events import ranking
from newsdial.news.qa.answers import Answers
from newsdial.news.search.genres import genre_called
from newsdial.news.search.query_terms import QueryParser
from newsdial.news.search.relevance import RelevanceScorer, choose
from newsdial.news.search.story_index import Mask, Rows, StoryIndex
from newsdial.news.stories import Found, Query, Quote, Story

# Set by hand; benchmarks.search shows the effect.
_PROMINENCE_WEIGHT = 0.5  # among stories that are squarely about a topic, the bigger news comes first


class Edition:
    """Safe to use from several threads."""

    def __init__(self, db: sqlite3.Connection, now: Callable[[], datetime]) -> None:
        self._now = now
        self._index = StoryIndex(db, now())
        rows = self._index.select("SELECT kind, value, aliases, mentions FROM names ORDER BY rowid")
        self.names = tuple(Name(kind, value, tuple(aliases.splitlines()), n) for kind, value, aliases, n in rows)
        self.outlets = tuple(sorted(self._index.outlet_names))
        self._meeting = lru_cache(maxsize=200)(self._meets)
        if self._index.select("SELECT 1 FROM story_vectors LIMIT 1"):
            threading.Thread(target=self._warm, name="warm-search").start()

    def search(self, query: Query, limit: int = 60) -> Found:
        index, now = self._index, self._now()
        chosen, prominence = self._filtered(query), ranking.prominence(index, now)
        if not query.topics:
            current = chosen if query.since or query.until else ranking.recent(index, now, chosen)
            return Found(self._stories(ranking.front_page(index, current, prominence)[:limit]))
        found = self._scorer.relevance(query.topics, within=chosen)
        score = (
            found.score + _PROMINENCE_WEIGHT * found.by_words**2 * np.sqrt(prominence) - ranking.staleness(index, now)
        )
        rows = ranking.one_of_each_event(index, found.about, score)
        return Found(self._stories(rows[:limit]), found.topics)

    def among(self, stories: Sequence[Story], topics: Sequence[str]) -> tuple[Story, ...]:
        """Those of the stories that the words mean, best first; only the clear winner if there is one."""
        return choose(self._index, self._scorer, stories, topics)

    def reports(self, story: Story) -> tuple[Story, ...]:
        """The other reports of the story's event, other outlets' first."""
        if (row := self._index.row_of.get(story.id)) is None:
            return ()
        others = (other for other in self._events[int(self._index.events[row])] if other != row)
        return tuple(sorted(map(self._index.story, others), key=lambda report: report.outlet == story.outlet))

    def matches(self, story: Story, topic: str) -> bool:
        """The topic may also be a genre or an outlet."""
        row = self._index.row_of.get(story.id)
        return row is not None and bool(self._meeting(topic)[row])

    def answer(self, question: str, prefer: Story | None, article: Sequence[str] = ()) -> Quote | None:
        """The sentence that answers the question. `article` is the text of the story that is being read, `prefer`."""
        return Answers(self._index, self._scorer, prefer, article).to(question)

    def newest(self, outlet: str = "") -> datetime | None:
        """When the latest story was published, even if it is too old to be offered."""
        sql = "SELECT outlet, max(published) FROM stories WHERE published <= ? GROUP BY outlet"
        rows = self._index.select(sql, self._now().timestamp() + ranking.CLOCK_SKEW)
        times = [published for name, published in rows if not outlet or _same_outlet(name, outlet)]
        return datetime.fromtimestamp(max(times), UTC) if times else None

    @cached_property
    def _scorer(self) -> RelevanceScorer:
        return RelevanceScorer(self._index, QueryParser(self.names))

    @cached_property
    def _events(self) -> dict[int, list[int]]:
        """The rows of each event's reports, the most prominent first."""
        order = np.argsort(-ranking.prominence(self._index, self._now()), kind="stable")
        events = defaultdict(list)
        for event, row in zip(self._index.events[order].tolist(), order.tolist(), strict=True):
            events[event].append(row)
        return dict(events)

    def _warm(self) -> None:
        # The store may close first. Any other fault is met again, and told, by the first search.
        with suppress(sqlite3.Error, Problem):
            self._scorer.embeddings()

    def _stories(self, rows: Rows) -> tuple[Story, ...]:
        return tuple(map(self._index.story, rows))

    def _filtered(self, query: Query) -> Mask:
        index = self._index
        chosen = self._from(query.outlet) if query.outlet else np.ones(len(index), dtype=bool)
        if query.genre:
            chosen &= index.in_genre(genre_called(query.genre))
        if query.since or query.until:
            chosen &= ranking.believably_dated(index, self._now())
            chosen &= index.published >= (query.since.timestamp() if query.since else -np.inf)
            chosen &= index.published <= (query.until.timestamp() if query.until else np.inf)
        for topic in query.exclude:
            chosen &= ~self._meeting(topic)
        return chosen

    def _from(self, outlet: str) -> Mask:
        return self._index.from_outlets(name for name in self.outlets if _same_outlet(name, outlet))

    def _meets(self, topic: str) -> Mask:
        if (from_outlet := self._from(topic)).any():
            return from_outlet
        if genre := genre_called(topic):
            return self._index.in_genre(genre)
        return self._scorer.relevance([topic], within=np.ones(len(self._index), dtype=bool)).about


def _same_outlet(name: str, said: str) -> bool:
    forms = next((outlet.forms for outlet in known_names("MAGAZINE") if outlet.value == name), (name,))
    return key(said) in map(key, forms)


@dataclass(frozen=True)
class NewsSnapshot:
    """The news at one moment."""

    edition: Edition
    refreshed: datetime | None = None  # when a feed on the web last answered
    is_overdue: bool = False  # it is missing or stale, and a refresh is under way
