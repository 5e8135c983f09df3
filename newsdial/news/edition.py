"""The news as it stood at the last refresh, and everything that can be asked of it."""

import sqlite3
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.process import extractOne

from newsdial.errors import Problem
from newsdial.names import Name, known_names
from newsdial.news.entities.gazetteer import Key, key
from newsdial.news.entities.mentions import NameFinder, spelled_out
from newsdial.news.events import ranking
from newsdial.news.events.coverage import Coverage
from newsdial.news.events.novelty import unheard
from newsdial.news.qa.answer_types import fates_counted
from newsdial.news.qa.reader import Reader
from newsdial.news.qa.retrieval import Passage, Reach, retrieve
from newsdial.news.search import resemblance
from newsdial.news.search.genres import genre_called
from newsdial.news.search.query_terms import QueryParser
from newsdial.news.search.relevance import RelevanceScorer, choose
from newsdial.news.search.story_index import CLOCK_SKEW, WINDOW, Mask, Rows, StoryIndex
from newsdial.news.search.terms import FUNCTION_WORDS, content_terms, term, terms
from newsdial.news.stories import Answer, Found, Inquiry, Query, Story

# Set by hand; benchmarks.search shows the effect.
_COLUMN_WEIGHT = 10  # a column counts for so many more reports, in saying who writes here
_NAMED, _OWN_NAME = 30, 0.4  # reports looked at, and the share of them and of its mentions that makes a name theirs


class Edition:
    """Safe to use from several threads."""

    def __init__(self, db: sqlite3.Connection, now: Callable[[], datetime]) -> None:
        self._now = now
        self._index = StoryIndex(db, now())
        rows = self._index.select("SELECT kind, value, aliases, mentions FROM names ORDER BY rowid")
        self.names = tuple(Name(kind, value, tuple(aliases.splitlines()), n) for kind, value, aliases, n in rows)
        self.outlets = tuple(sorted(self._index.outlet_names))
        self._meeting = lru_cache(maxsize=200)(self._meets)
        self.name_for = lru_cache(maxsize=8)(self._name_for)
        if self._index.select("SELECT 1 FROM story_vectors LIMIT 1"):
            # Started from a daemon it would be one too, and Python aborts if it exits under a daemon in native code.
            threading.Thread(target=self._warm, name="warm-search", daemon=False).start()

    @property
    def stories(self) -> tuple[Story, ...]:
        return self._stories(np.arange(len(self._index)))

    def search(self, query: Query, limit: int = 60) -> Found:
        index, now, worth, claim = self._index, self._now(), self.coverage.worth, self.coverage.claim
        chosen, is_new = self._filtered(query), unheard(index, query.heard)
        if query.light:
            is_light, cheer = resemblance.cheerful(index, self._scorer)
            chosen &= is_light
            if not query.topics:
                rows = ranking.one_of_each_event(index, ranking.recent(index, now, chosen), cheer, claim)
                return Found(self._stories(rows[:limit]))
        if not query.topics:
            current = chosen if query.since or query.until or query.author else ranking.recent(index, now, chosen)
            return Found(self._stories(ranking.front_page(index, current & is_new, worth, claim)[:limit]))
        found = self._scorer.relevance(query.topics, within=chosen)
        return Found(self._stories(ranking.on_a_topic(index, now, found, is_new, worth, claim)[:limit]), found.topics)

    def is_news(self, heard: Mapping[str, str]) -> Callable[[Story], bool]:
        """A test of whether a story is recent, and tells something beyond what was heard."""
        index = self._index
        passes = ranking.recent(index, self._now(), np.ones(len(index), bool)) & unheard(index, heard)
        return lambda story: story.id in index.row_of and bool(passes[index.row_of[story.id]])

    def timeline(self, query: Query) -> tuple[Story, ...]:
        """The running story on the query's topics, in a few reports, oldest first."""
        return self.coverage.timeline_on(query.topics, self._filtered(query))

    def among(self, stories: Sequence[Story], topics: Sequence[str]) -> tuple[Story, ...]:
        """Those of the stories that the words mean, best first; only the clear winner if there is one."""
        return choose(self._index, self._scorer, stories, topics)

    def reports(self, story: Story) -> tuple[Story, ...]:
        """The other reports of the story's event, other outlets' first."""
        return tuple(sorted(self.coverage.event(story), key=lambda report: report.outlet == story.outlet))

    def matches(self, story: Story, topic: str) -> bool:
        """The topic may also be a genre or an outlet."""
        row = self._index.row_of.get(story.id)
        return row is not None and bool(self._meeting(topic)[row])

    def story(self, story_id: str) -> Story | None:
        return self._index.story(row) if (row := self._index.row_of.get(story_id)) is not None else None

    def related(self, story: Story) -> tuple[Story, ...]:
        """The other reports of its event, and then others that tell of the same running story."""
        if (row := self._index.row_of.get(story.id)) is None:
            return ()
        return tuple(
            dict.fromkeys(self.reports(story) + self._stories(resemblance.like(self._index, self._scorer, row)))
        )

    def described(self, topics: Sequence[str], among: Sequence[Story] | None = None) -> Story | None:
        """The story that a loose description clearly fits: one of some, or by default any."""
        index = self._index
        rows = None if among is None else np.array([index.row_of[s.id] for s in among if s.id in index.row_of], np.intp)
        row = resemblance.described(index, self._scorer, topics, rows)
        return None if row is None else index.story(row)

    def answer(self, inquiry: Inquiry, reader: Reader) -> Answer:
        passages = self.passages(inquiry)
        # Retrieval leaves the focus out when the question names something else.
        focus = next((passage.story for passage in passages if passage.reach == Reach.FOCUS), None)
        return self.coverage.with_latest_toll(reader.answer(inquiry, passages), fates_counted(inquiry.question), focus)

    def passages(self, inquiry: Inquiry) -> list[Passage]:
        return retrieve(self._index, self._scorer, inquiry, self.related(inquiry.story) if inquiry.story else ())

    def cosine(self, one: str, other: str) -> float:
        """How near two sentences are in meaning. 0 until the sentence model is there."""
        embeddings = self._scorer.embeddings()
        return float(embeddings.model.vector(one) @ embeddings.model.vector(other)) if embeddings else 0.0

    def names_in(self, text: str) -> list[Name]:
        return [name for name in self._finder.names_in(text) if name.value not in self.outlets]

    def names_in_talk(self, text: str) -> list[str]:
        """The words that look like names, in speech, which has no capitals. They need not be in the news."""
        return [term.said for term in self._scorer.query_terms([text]) if term.named and "'" not in term.said]

    def subject_of(self, story: Story) -> str:
        """A name, a place's for choice, and a word or a compound of its headline, to find later reports by."""
        name = min(self.names_in(story.title), key=lambda name: name.kind != "LOCATION", default=None)
        taken = {word for named in self.names_in(story.title) for form in named.forms for word in key(form)}
        taken |= {verb for last, verb in pairwise(key(story.title)) if last == "to"}
        plain = [
            word for word in key(story.title) if word not in taken and word not in FUNCTION_WORDS and word.isalpha()
        ]
        reports = [set(terms(f"{report.title} {report.summary}".lower())) for report in (story, *self.related(story))]
        embeddings, row = self._scorer.embeddings(), self._index.row_of.get(story.id)

        def worth(word: str) -> float:
            closeness = embeddings.closeness(word)[row] if embeddings and row is not None else len(word) / 100
            return float(closeness + sum(term(word) in report for report in reports) / len(reports))

        best = sorted(plain, key=worth, reverse=True)[:2]
        if name and {tuple(best), tuple(best[::-1])}.isdisjoint(pairwise(key(story.title))):  # no compound
            best = best[:1]
        return " ".join([*([name.value] if name else []), *(word for word in dict.fromkeys(plain) if word in best)])

    def _name_for(self, story: Story) -> str:
        """The name in its headline that best marks its running story out from the other news, if any does."""
        reports = [f"{other.title}. {other.summary}" for other in self.coverage.storyline(story)[:_NAMED]]
        names = self.names_in(story.title)
        counts = {name: sum(any(form in text for form in name.forms) for text in reports) for name in names}
        own = [name for name, count in counts.items() if count >= _OWN_NAME * max(name.mentions, len(reports))]
        return max(own, key=counts.__getitem__).value if own else ""

    def spelled_out(self, letters: str, story: Story | None) -> str:
        """What an abbreviation stands for, if the reports of the story write it out."""
        reports = (story, *self.related(story)) if story else ()
        return spelled_out(letters, (report.summary for report in reports))

    def sections(self, outlet: str = "") -> tuple[str, ...]:
        """The genres that have stories, fullest first."""
        chosen = self._filtered(Query(outlet=outlet))
        counts = Counter(
            {genre.value: (chosen & self._index.in_genre(genre.value)).sum() for genre in known_names("GENRE")}
        )
        return tuple(genre for genre, count in counts.most_common() if count)

    def authors(self, query: Query) -> tuple[str, ...]:
        """Columnists first, and then by their number of stories."""
        weights = self._filtered(query) * (1 + _COLUMN_WEIGHT * self._index.in_genre("opinion"))
        counts = Counter({author: weights[rows].sum() for author, rows in self._by_author.items()})
        return tuple(author for author, count in counts.most_common() if count)

    def author_called(self, said: str, loosely: bool) -> str:
        """The author with this name or, `loosely`, with this surname or one much like it."""
        if (known := self._authors_by_key.get(key(said))) or not loosely:
            return known or ""
        match = extractOne(said, list(self._by_author), scorer=token_set_ratio, processor=str.lower, score_cutoff=85)
        return match[0] if match else ""

    def newest(self, outlet: str = "") -> datetime | None:
        """When the latest story was published, even if it is too old to be offered."""
        sql = "SELECT outlet, max(published) FROM stories WHERE published <= ? GROUP BY outlet"
        rows = self._index.select(sql, self._now().timestamp() + CLOCK_SKEW)
        times = [published for name, published in rows if not outlet or _same_outlet(name, outlet)]
        return datetime.fromtimestamp(max(times), UTC) if times else None

    def last_mention(self, topics: Sequence[str]) -> datetime | None:
        """When a story that is too old to be offered last had all these words."""
        sql = "SELECT max(published) FROM story_terms(?) JOIN stories ON number = story_terms.rowid"
        sought = " ".join(f'"{found}"' for topic in topics for found in content_terms(topic))
        (newest,) = self._index.select(sql, sought)[0] if sought else (None,)
        return datetime.fromtimestamp(newest, UTC) if newest and newest < (self._now() - WINDOW).timestamp() else None

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self._index, self._scorer, self._now)

    @cached_property
    def _scorer(self) -> RelevanceScorer:
        return RelevanceScorer(self._index, QueryParser(self.names))

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self.names)

    @cached_property
    def _by_author(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, byline in enumerate(self._index.bylines):
            for author in filter(None, byline.split(", ")):
                rows[author].append(row)
        return dict(rows)

    @cached_property
    def _authors_by_key(self) -> dict[Key, str]:
        return {key(author): author for author in self._by_author}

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
        if query.author:
            chosen &= np.isin(np.arange(len(index)), self._by_author.get(query.author, []))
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
