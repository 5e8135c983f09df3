"""Replays a run of days through the conversation, for one listener who hears a briefing on each.

It scores what labels can, and with --sheet writes the briefings and catch-ups for a judge.
"""

import argparse
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks import DATA
from benchmarks.editions import WEEKS, Record, days_of, indexed_store, key_of, time_of
from benchmarks.storylines.grouping import scores, tallies
from benchmarks.storylines.sheets import entries
from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Conversation, Options, open_conversation
from newsdial.dialogue.reply import Reply
from newsdial.news.edition import Edition
from newsdial.news.stories import Query, Story
from newsdial.text import words


def labelled(week: str, kind: str, day: str = "") -> list[Record]:
    records = map(json.loads, (DATA / f"{week}.jsonl").read_text(encoding="utf-8").splitlines())
    return [record for record in records if record["kind"] == kind and day in ("", record["day"])]


def conversations(week: str, scratch: Path) -> Iterator[tuple[Path, Conversation]]:
    for day in days_of(week):
        shutil.copytree(day, scratch / "feeds", dirs_exist_ok=True, copy_function=shutil.copyfile)
        with open_conversation(Options(scratch / "home", (str(scratch / "feeds"),), now=time_of(day))) as conversation:
            yield day, conversation


def keys(stories: Iterable[Story]) -> set[str]:
    return {key_of(story.link) for story in stories}


def grouped(week: str, day: Path, edition: Edition) -> Counter[str]:
    listed = {entry.key for entry in entries(day)}
    stories = (story for story in edition.stories if key_of(story.link) in listed)
    found = {key_of(story.link): min(keys((story, *edition.reports(story)))) for story in stories}
    return tallies((record["stories"] for record in labelled(week, "event", day.name)), found)


def searched(week: str) -> tuple[dict[str, bool], dict[str, bool]]:
    """Present topics and absent ones, each on its own day's news alone."""
    outcomes: tuple[dict[str, bool], dict[str, bool]] = {}, {}
    for day in (day for day in days_of(week) if labelled(week, "topic", day.name)):
        with tempfile.TemporaryDirectory() as folder, indexed_store(Path(folder), day, True, time_of(day)) as db:
            edition = Edition(db, time_of(day).astimezone)
            for record in labelled(week, "topic", day.name):
                first = keys(edition.search(Query((" ".join(words(record["topic"])),))).stories[:1])
                is_right = not first.isdisjoint(record["stories"]) if record["stories"] else not first
                outcomes[not record["stories"]][f"{day.name} {record['topic']}"] = is_right
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--week", choices=WEEKS, default="reserved-week")
    parser.add_argument("--sheet", type=Path, help="for JUDGING.md")
    args = parser.parse_args()
    sums, mains, sheet = Counter[str](), [], []
    catch_ups: list[tuple[Record, Reply]] = []
    with tempfile.TemporaryDirectory() as scratch:
        for day, conversation in conversations(args.week, Path(scratch)):
            sums += grouped(args.week, day, conversation.news.edition)
            briefing = conversation.answer(Recognition.typed("brief me")).reply
            sheet.append(f"## Briefing {day.name}\n{briefing.text}")
            aired = keys(briefing.stories)
            mains.append(sum(not aired.isdisjoint(main["stories"]) for main in labelled(args.week, "main", day.name)))
            for record in labelled(args.week, "catch-up") if day == days_of(args.week)[-1] else ():
                catch_ups.append(
                    (record, conversation.plan(Recognition.typed(f"catch me up on {record['topic']}")).reply)
                )
    sheet += (f"## Catch-up: {record['topic']}\n{reply.text}" for record, reply in catch_ups)
    if args.sheet:
        args.sheet.write_text("\n\n".join(sheet) + "\n", encoding="utf-8")
    ends = [
        [not keys(reply.stories).isdisjoint(record[end]) for end in ("start", "latest")] for record, reply in catch_ups
    ]
    print("Events, B-cubed precision and recall: {:.3f}, {:.3f}; pairwise: {:.3f}, {:.3f}".format(*scores(sums)))
    print(f"Of the editor's five main stories, in each day's briefing: {mains}")
    counts = [*(sum(end) for end in zip(*ends, strict=True)), sum(map(all, ends))]
    print(f"Of {len(ends)} catch-ups, with a labelled start, latest and both: {counts}")
    for name, outcomes in zip(("First result relevant", "Absent topics empty"), searched(args.week), strict=True):
        print(f"{name}: {sum(outcomes.values())} of {len(outcomes)}")


if __name__ == "__main__":
    main()
