"""A store of made-up stories, filled as the newsroom fills it."""

import sqlite3
from dataclasses import dataclass
from datetime import timedelta

from newsdial.news.edition import Edition
from newsdial.news.search import indexing
from newsdial.news.search.story_index import StoryIndex
from newsdial.news.store import MIGRATIONS
from newsdial.news.stories import Query
from tests.news.made_up import NOW


@dataclass(frozen=True)
class Report:
    id: str
    title: str
    summary: str = ""
    outlet: str = "Gull Gazette"
    hours: float = 1
    section: str = "news"
    dated: bool = True


DAY = [
    Report(
        "ferry",
        "Ferry capsizes off Tonga, killing 12",
        "The ferry capsized off Tonga because of strong winds. Rescuers saved 58 passengers. "
        "Its captain, Sione Vakalahi, was arrested on Tuesday.",
        "BBC",
    ),
    Report(
        "ferry-2",
        "Twelve dead as Tonga ferry capsizes in strong winds",
        "Rescuers are searching for passengers of a ferry that capsized off Tonga.",
        "The Guardian",
    ),
    Report(
        "quake",
        "Earthquake shakes northern Colombia",
        "A magnitude 6.2 earthquake damaged homes in Riohacha. Three people died.",
        "NPR",
    ),
    Report(
        "talks",
        "Zelenskyy seeks more air defences",
        "President Volodymyr Zelenskyy told US senators that Russian attacks were increasing.",
        "NPR",
    ),
    Report(
        "train",
        "Night trains return to Australia",
        "Sleeper services will run between Perth and Adelaide from March.",
        "BBC",
    ),
    Report(
        "eclipse",
        "Crowds gather for solar eclipse",
        "Astronomers said that the moon would cover the sun for two minutes.",
        "The Guardian",
    ),
    Report("tennis", "Taylor Brandvold wins first tennis title", "Brandvold, 19, beat the champion in a swift final."),
    Report(
        "dinner",
        "What a roast turkey tells us about inflation",
        "Prices at the supermarket rose again, economists say.",
        hours=30,
    ),
    Report("vaccine", "WHO approves malaria vaccine", "Doctors in Kenya and Ghana will give the vaccine to infants."),
    Report(
        "library",
        "Library Opens Late For Students Facing Exams",
        "The Puddleby Reading Trust will pay for the extra hours, the PRT said.",
    ),
    Report("ballet", "Ballet company names new director", "The dancer Ilse Marchetti takes over next season."),
    Report("route", "Route 66 turns 100", "Towns along the highway are holding parades."),
]


class Newsstand:
    def __init__(self, reports, meaning=False):
        self.db = sqlite3.connect(":memory:", check_same_thread=False)
        self.db.executescript(";".join(MIGRATIONS))
        self.meaning = meaning
        self.add(*reports)

    def add(self, *reports):
        for report in reports:
            self._insert(report)
        return self.refresh()

    def remove(self, story_id):
        self.db.execute("DELETE FROM stories WHERE id = ?", (story_id,))
        return self.refresh()

    def refresh(self):
        self.db.commit()
        indexing.update(self.db, NOW, self.meaning)
        self.edition = Edition(self.db, lambda: NOW)
        return self

    def story(self, story_id):
        index = StoryIndex(self.db, NOW)
        return index.story(index.row_of[story_id])

    def ids(self, *topics, **filters):
        return [story.id for story in self.edition.search(Query(topics, **filters)).stories]

    def _insert(self, report):
        link = f"https://paper.example/{report.section}/{report.id}"
        published = (NOW - timedelta(hours=report.hours)).timestamp()
        (position,) = self.db.execute("SELECT count(*) FROM stories WHERE outlet = ?", (report.outlet,)).fetchone()
        self.db.execute("DELETE FROM stories WHERE id = ?", (report.id,))
        self.db.execute(
            "INSERT INTO stories (id, title, summary, link, outlet, published, dated) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (report.id, report.title, report.summary, link, report.outlet, published, report.dated),
        )
        self.db.execute("INSERT OR REPLACE INTO listings VALUES (?, 1, ?)", (report.id, position))
