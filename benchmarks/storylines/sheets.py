"""Makes the sheets that a labeller reads, straight from the feeds, and turns their labels into benchmark data."""

import argparse
import calendar
import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import feedparser

from benchmarks import DATA
from benchmarks.editions import WEEKS, Record, days_of, key_of, time_of

_OLDEST = timedelta(days=31)
_NUMBERED = ("stories", "start", "latest")


@dataclass(frozen=True)
class Entry:
    key: str
    published: datetime
    text: str


def entries(day: Path) -> list[Entry]:
    found: dict[str, Entry] = {}
    for file in sorted(day.iterdir()):
        for entry in feedparser.parse(file).entries:
            when = entry.get("published_parsed")
            published = datetime.fromtimestamp(calendar.timegm(when), UTC) if when else time_of(day)
            summary = " ".join(html.unescape(re.sub("<[^>]*>", " ", entry.get("summary", ""))).split())[:300]
            key = key_of(entry.get("feedburner_origlink") or entry.get("link", ""))
            if time_of(day) - published < _OLDEST:
                text = f"{file.stem}, {published:%a %d %H:%M} | {entry.get('title', '')} | {summary}"
                found.setdefault(key, Entry(key, published, text))
    return list(found.values())


def sheets(week: str) -> Iterator[tuple[str, list[Entry]]]:
    """One for each day, and one for the week, which has each wording once and in order of time."""
    days = {day.name: entries(day) for day in days_of(week)}
    yield from days.items()
    wordings = {(entry.key, entry.text.split(" | ")[1]): entry for day in reversed(days.values()) for entry in day}
    yield "week", sorted(wordings.values(), key=lambda entry: entry.published)


def labels(week: str, folder: Path) -> Iterator[Record]:
    for name, sheet in sheets(week):
        for file in sorted(folder.glob(f"{name}.*.jsonl")):
            for record in map(json.loads, filter(str.strip, file.read_text(encoding="utf-8").splitlines())):
                keys = {field: [sheet[n - 1].key for n in record[field]] for field in _NUMBERED if field in record}
                yield {"day": name} | record | keys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("write", "collect"))
    parser.add_argument("week", choices=WEEKS)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    if args.step == "collect":
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in labels(args.week, args.folder))
        (DATA / f"{args.week}.jsonl").write_text("".join(lines), encoding="utf-8")
        return
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, sheet in sheets(args.week):
        lines = (f"{number}. {entry.text}\n" for number, entry in enumerate(sheet, 1))
        (args.folder / f"{name}.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
