"""Recordings of people: single words, and talk that is not meant for a news reader."""

import csv
import zlib
from collections.abc import Iterator

from benchmarks import SHARED
from benchmarks.hearing.tasks import Record
from newsdial.sound import Sound

_COMMANDS = {"stop": "STOP", "yes": "AFFIRM", "no": "NEGATE", "one": 1, "two": 2, "three": 3}


def commands(split: str) -> Iterator[tuple[str, Sound]]:
    return ((word, sound) for word, sound in clips("commands", split) if word in _COMMANDS)


def is_obeyed(word: str, reply: Record) -> bool:
    if isinstance(wanted := _COMMANDS[word], str):
        return bool(reply["act"] == wanted)
    return reply["action"] == "read" and any((s["name"], s["value"]) == ("order", wanted) for s in reply["slots"])


def clips(folder: str, split: str) -> Iterator[tuple[str, Sound]]:
    """Each known speaker is wholly in one split."""
    with (SHARED / "speech" / folder / "labels.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        speaker = row["file"] if row["speaker"] == "unknown" else row["speaker"]
        if ("tune", "report")[zlib.crc32(speaker.encode()) % 2] == split:
            yield row["transcript"], Sound.read(SHARED / "speech" / folder / row["file"], 60)
