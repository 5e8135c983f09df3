"""Grouping, search and questions, against model-written labels for the real edition in ../shared/data.

python -m benchmarks.search [--split tune]
"""

import argparse
import hashlib
import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks import DATA, EDITION
from benchmarks.editions import indexed_store
from benchmarks.synthetic_news import NOW
from newsdial import models
from newsdial.news.edition import Edition
from newsdial.news.qa.reader import load_reader
from newsdial.news.stories import Inquiry, Query, Story
from newsdial.text import words

Record = dict[str, Any]


@dataclass(frozen=True)
class Measure:
    name: str
    target: str
    outcomes: dict[str, bool]  # by what was tried

    def __str__(self) -> str:
        count, total = sum(self.outcomes.values()), len(self.outcomes)
        return f"{count / max(total, 1):.0%} ({count}/{total})"


def key(story: Story) -> str:
    parts = urlsplit(story.link)
    return hashlib.sha1((parts.netloc + parts.path).encode()).hexdigest()[:8]


def records(name: str, *splits: str) -> list[Record]:
    lines = (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [record for record in map(json.loads, lines) if record["split"] in splits]


def current_stories(edition: Edition) -> list[tuple[Story, ...]]:
    """The reports of each event."""
    return [(lead, *edition.reports(lead)) for lead in edition.search(Query(until=NOW), limit=10_000).stories]


def in_play(edition: Edition, name: str, split: str) -> list[Record]:
    """Leaves out a record if the newsroom kept none of its stories, as with an item that is only a video."""
    kept = {key(story) for event in current_stories(edition) for story in event}
    return [record for record in records(name, split) if not record["stories"] or kept.intersection(record["stories"])]


def grouping(edition: Edition, split: str) -> Iterator[Measure]:
    """A pair counts in the split of its first labelled story; a pair with none, by the parity of its first key."""
    events = records("events", "tune", "report")
    split_of = {story: event["split"] for event in events for story in event["stories"]}

    def in_split(pair: tuple[str, str]) -> bool:
        unlabelled = ("tune", "report")[int(pair[0], 16) % 2]
        return bool(split == (split_of.get(pair[0]) or split_of.get(pair[1]) or unlabelled))

    groups = [set(map(key, event)) for event in current_stories(edition)]
    kept = set[str]().union(*groups)
    true = {pair for event in events for pair in combinations(sorted(kept.intersection(event["stories"])), 2)}
    found = {pair for group in groups for pair in combinations(sorted(group), 2)}
    yield Measure("Grouping: pairwise precision", "95%", {" ".join(p): p in true for p in found if in_split(p)})
    yield Measure("Grouping: pairwise recall", "80%", {" ".join(p): p in found for p in true if in_split(p)})


def searching(edition: Edition, split: str) -> Iterator[Measure]:
    present, absent = {}, {}
    for record in in_play(edition, "topics", split):
        found = edition.search(Query((_as_heard(record["topic"]),))).stories
        if record["stories"]:
            present[record["topic"]] = bool(found) and key(found[0]) in record["stories"]
        else:
            absent[record["topic"]] = not found
    yield Measure("Topics: first result relevant", "90%", present)
    yield Measure("Absent topics: nothing found", "90%", absent)


def answering(edition: Edition, split: str) -> Iterator[Measure]:
    right, wrong, refused = {}, {}, {}
    for record in in_play(edition, "questions", split):
        asked, quote = record["question"], edition.answer(Inquiry(_as_heard(record["question"])), load_reader())
        is_source = quote.story and key(quote.story) in record["stories"]
        good = bool(is_source and quote.sentence and re.search(record["answer"], quote.sentence))
        wrong[asked] = bool(quote.sentence) and not good
        if record["stories"]:
            right[asked] = good
        else:
            refused[asked] = not quote.sentence
    yield Measure("Answerable questions: right sentence", "80%", right)
    yield Measure("Unanswerable questions: nothing quoted", "", refused)
    yield Measure("All questions: wrong sentence", "at most 5%", wrong)


def measures(edition: Edition, split: str) -> list[Measure]:
    return [measure for part in (grouping, searching, answering) for measure in part(edition, split)]


def _as_heard(text: str) -> str:
    return " ".join(words(text))


def _measured(meaning: bool, split: str) -> list[Measure]:
    with tempfile.TemporaryDirectory() as folder, indexed_store(Path(folder), EDITION, meaning) as db:
        return measures(Edition(db, lambda: NOW), split)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures grouping, search and questions.")
    parser.add_argument("--split", choices=("report", "tune"), default="report")
    split = parser.parse_args().split
    models.ENCODER.install()
    print(f"| Model-labelled, {split} half | Target | Words and meaning | Words alone |\n|---|---|---|---|")
    for both, alone in zip(_measured(True, split), _measured(False, split), strict=True):
        print(f"| {both.name} | {both.target} | {both} | {alone} |")


if __name__ == "__main__":
    main()
