"""The sheet that a judge marks a batch from, and the figures from the marks. JUDGING.md is the judge's guide."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.conversation.dialogues import Record, before, notes_in, turns_in, unlabelled

KINDS = ("question", "rambling", "plain", "browsing", "cannot")
_SHOWN = 1100  # characters of a reply


class Mark(NamedTuple):
    kind: str
    verdict: str  # right, miss, false or unasked
    is_answerable: bool


def _said(record: Record) -> str:
    return " ".join(record["reply"]["say"].split())[:_SHOWN] or "(silence)"


def _pairs(folder: Path) -> list[tuple[Record, Record | None]]:
    """Each typed turn, with the spoken one if its reply was another."""
    spoken = {r["id"]: r for r in turns_in(folder, "spoken")} if (folder / "spoken.jsonl").exists() else {}
    typed = sorted(turns_in(folder), key=lambda record: record["id"].partition(".")[0])
    return [(r, other if (other := spoken.get(r["id"])) and _said(other) != _said(r) else None) for r in typed]


def write_sheet(folder: Path) -> None:
    lines = []
    for typed, spoken in _pairs(folder):
        kind, expectation = typed["notes"]
        lines += [f"{typed['id']} ({kind}) LISTENER: {unlabelled(typed['turn'])}", f"  EXPECTED: {expectation}"]
        lines += [f"  REPLY: {_said(typed)}", *([f"  {typed['id']}s OTHER REPLY: {_said(spoken)}"] if spoken else [])]
    (folder / "sheet.txt").write_text("\n".join(lines), "utf-8")
    with before(folder, turns_in(folder)[0]) as conversation:
        stories = conversation.news.edition.stories
    news = (f"{s.outlet} | {s.published:%d %b %H:%M} | {s.byline} | {s.title} | {s.summary}" for s in stories)
    (folder / "news.txt").write_text("\n".join(" ".join(line.split()) for line in news), "utf-8")


def marks(folder: Path, is_spoken: bool) -> Iterator[Mark]:
    notes = notes_in(folder / "marks.txt")
    for typed, spoken in _pairs(folder):
        verdict = notes[typed["id"] + ("s" if is_spoken and spoken else "")].split()[0]
        yield Mark(typed["notes"][0], verdict, notes[typed["id"]].split()[1:2] == ["A"])


def figures(found: Sequence[Mark]) -> dict[str, list[bool]]:
    questions = [mark for mark in found if mark.kind == "question"]
    return {
        "Turns right": [mark.verdict == "right" for mark in found],
        **{f"Right: {kind}": [mark.verdict == "right" for mark in found if mark.kind == kind] for kind in KINDS},
        "Listed, read or changed something unasked": [mark.verdict == "unasked" for mark in found],
        "Answerable questions right": [mark.verdict == "right" for mark in questions if mark.is_answerable],
        "Questions answered wrongly": [mark.verdict == "false" for mark in questions],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheet", "score"))
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    if args.step == "sheet":
        for folder in args.folders:
            write_sheet(folder)
        return
    ways = [figures([mark for folder in args.folders for mark in marks(folder, way)]) for way in (False, True)]
    print("| Measure | Typed | Spoken |\n|---|---|---|")
    for name in ways[0]:
        cells = (f"{sum(way[name]) / max(len(way[name]), 1):.1%} ({sum(way[name])}/{len(way[name])})" for way in ways)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
