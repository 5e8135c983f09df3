"""Search and questions, against model-written labels for the real edition in ../shared/data.

python -m benchmarks.search [--split tune]
"""

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks import DATA, EDITION
from benchmarks.editions import Record, indexed_store, key_of
from benchmarks.synthetic_news import NOW
from newsdial import models
from newsdial.news.edition import Edition
from newsdial.news.qa.reader import load_reader
from newsdial.news.stories import Inquiry, Query, Story
from newsdial.text import words


@dataclass(frozen=True)
class Measure:
    name: str
    target: str
    outcomes: dict[str, bool]  # by what was tried

    def __str__(self) -> str:
        count, total = sum(self.outcomes.values()), len(self.outcomes)
        return f"{count / max(total, 1):.0%} ({count}/{total})"


def key(story: Story) -> str:
    return key_of(story.link)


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
    right, wrong, surely_wrong, refused = {}, {}, {}, {}
    for record in in_play(edition, "questions", split):
        asked, quote = record["question"], edition.answer(Inquiry(_as_heard(record["question"])), load_reader())
        is_source = quote.story and key(quote.story) in record["stories"]
        good = bool(is_source and quote.sentence and re.search(record["answer"], quote.sentence))
        wrong[asked] = bool(quote.sentence) and not good
        surely_wrong[asked] = wrong[asked] and quote.is_sure
        if record["stories"]:
            right[asked] = good
        else:
            refused[asked] = not quote.sentence
    yield Measure("Answerable questions: right sentence", "80%", right)
    yield Measure("Unanswerable questions: nothing quoted", "", refused)
    yield Measure("All questions: wrong sentence", "at most 5%", wrong)
    yield Measure("All questions: wrong sentence, with no doubt stated", "", surely_wrong)


def measures(edition: Edition, split: str) -> list[Measure]:
    return [measure for part in (searching, answering) for measure in part(edition, split)]


def _as_heard(text: str) -> str:
    return " ".join(words(text))


def _measured(meaning: bool, split: str) -> list[Measure]:
    with tempfile.TemporaryDirectory() as folder, indexed_store(Path(folder), EDITION, meaning) as db:
        return measures(Edition(db, lambda: NOW), split)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures search and questions.")
    parser.add_argument("--split", choices=("report", "tune"), default="report")
    split = parser.parse_args().split
    models.ENCODER.install()
    print(f"| Model-labelled, {split} half | Target | Words and meaning | Words alone |\n|---|---|---|---|")
    for both, alone in zip(_measured(True, split), _measured(False, split), strict=True):
        print(f"| {both.name} | {both.target} | {both} | {alone} |")


if __name__ == "__main__":
    main()
