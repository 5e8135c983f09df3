"""The news as it stood at the last refresh, and everything that can be asked of it."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property, lru_cache

import numpy as np

from newsdial.errors import Problem
from newsdial.names import Name, known_names
from newsdial.news.edition import ranking
from newsdial.news.edition.answers import Answers
from newsdial.news.edition.choosing import choose
from newsdial.news.edition.gazetteer import key
from newsdial.news.edition.genres import genre_called
from newsdial.news.edition.relevance import Judge
from newsdial.news.edition.shelf import Mask, Places, Shelf
from newsdial.news.edition.topics import Topics
from newsdial.news.stories import Found, Query, Quote, Story

_PROMINENCE_WEIGHT = 0.5  # among stories that are squarely about a topic, the bigger news comes first


class Edition:
    """Safe to use from several threads."""

    def __init__(self, db: sqlite3.Connection, now: Callable[[], datetime]) -> None:
        self._now = now
        self._shelf = Shelf(db, now())
        rows = self._shelf.select("SELECT kind, value, aliases, mentions FROM names ORDER BY rowid")
        self.names = tuple(Name(kind, value, tuple(aliases.splitlines()), n) for kind, value, aliases, n in rows)
        self.outlets = tuple(sorted(self._shelf.outlet_names))
        self._meeting = lru_cache(maxsize=200)(self._meets)
        if self._shelf.select("SELECT 1 FROM story_vectors LIMIT 1"):
            threading.Thread(target=self._warm, name="warm-search").start()

    def search(self, query: Query, limit: int = 60) -> Found:
        shelf, now = self._shelf, self._now()
        chosen, prominence = self._filtered(query), ranking.prominence(shelf, now)
        if not query.topics:
            current = chosen if query.since or query.until else ranking.recent(shelf, now, chosen)
            return Found(self._stories(ranking.front_page(shelf, current, prominence)[:limit]))
        found = self._judge.relevance(query.topics, within=chosen)
        score = (
            found.score + _PROMINENCE_WEIGHT * found.by_words**2 * np.sqrt(prominence) - ranking.staleness(shelf, now)
        )
        places = ranking.one_of_each_event(shelf, found.about, score)
        return Found(self._stories(places[:limit]), found.topics)

    def among(self, stories: Sequence[Story], topics: Sequence[str]) -> tuple[Story, ...]:
        """Those of the stories that the words mean, best first; only the clear winner if there is one."""
        return choose(self._shelf, self._judge, stories, topics)

    def reports(self, story: Story) -> tuple[Story, ...]:
        """The other reports of the story's event, other outlets' first."""
        if (place := self._shelf.place_of.get(story.id)) is None:
            return ()
        others = (other for other in self._events[int(self._shelf.events[place])] if other != place)
        return tuple(sorted(map(self._shelf.story, others), key=lambda report: report.outlet == story.outlet))

    def matches(self, story: Story, topic: str) -> bool:
        """The topic may also be a genre or an outlet."""
        place = self._shelf.place_of.get(story.id)
        return place is not None and bool(self._meeting(topic)[place])

    def answer(self, question: str, prefer: Story | None, article: Sequence[str] = ()) -> Quote | None:
        """The sentence that answers the question. `article` is the text of the story that is being read, `prefer`."""
        return Answers(self._shelf, self._judge, prefer, article).to(question)

    def headlines(self, limit: int) -> tuple[str, ...]:
        return tuple(story.title for story in self.search(Query(), limit).stories)

    def newest(self, outlet: str = "") -> datetime | None:
        """When the latest story was published, even if it is too old to be offered."""
        sql = "SELECT outlet, max(published) FROM stories WHERE published <= ? GROUP BY outlet"
        rows = self._shelf.select(sql, self._now().timestamp() + ranking.CLOCK_SKEW)
        times = [published for name, published in rows if not outlet or _same_outlet(name, outlet)]
        return datetime.fromtimestamp(max(times), UTC) if times else None

    def story(self, story_id: str) -> Story | None:
        place = self._shelf.place_of.get(story_id)
        return self._shelf.stored_story(story_id) if place is None else self._shelf.story(place)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self._shelf, Topics(self.names))

    @cached_property
    def _events(self) -> dict[int, list[int]]:
        """The places of each event's reports, the most prominent first."""
        order = np.argsort(-ranking.prominence(self._shelf, self._now()), kind="stable")
        events = defaultdict(list)
        for event, place in zip(self._shelf.events[order].tolist(), order.tolist(), strict=True):
            events[event].append(place)
        return dict(events)

    def _warm(self) -> None:
        # The store may close first. Any other fault is met again, and told, by the first search.
        with suppress(sqlite3.Error, Problem):
            self._judge.senses()

    def _stories(self, places: Places) -> tuple[Story, ...]:
        return tuple(map(self._shelf.story, places))

    def _filtered(self, query: Query) -> Mask:
        shelf = self._shelf
        chosen = self._from(query.outlet) if query.outlet else np.ones(len(shelf), dtype=bool)
        if query.genre:
            chosen &= shelf.in_genre(genre_called(query.genre))
        if query.since or query.until:
            chosen &= ranking.believably_dated(shelf, self._now())
            chosen &= shelf.published >= (query.since.timestamp() if query.since else -np.inf)
            chosen &= shelf.published <= (query.until.timestamp() if query.until else np.inf)
        for topic in query.exclude:
            chosen &= ~self._meeting(topic)
        return chosen

    def _from(self, outlet: str) -> Mask:
        return self._shelf.from_outlets(name for name in self.outlets if _same_outlet(name, outlet))

    def _meets(self, topic: str) -> Mask:
        if (from_outlet := self._from(topic)).any():
            return from_outlet
        if genre := genre_called(topic):
            return self._shelf.in_genre(genre)
        return self._judge.relevance([topic], within=np.ones(len(self._shelf), dtype=bool)).about


def _same_outlet(name: str, said: str) -> bool:
    forms = next((outlet.forms for outlet in known_names("MAGAZINE") if outlet.value == name), (name,))
    return key(said) in map(key, forms)
