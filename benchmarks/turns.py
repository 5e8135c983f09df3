"""Endurance: 10,000 typed turns on the real edition, watching memory, threads, open files and the home's size."""

import itertools
import json
import random
import tempfile
from pathlib import Path

import psutil

from benchmarks import DATA, EDITION
from benchmarks.synthetic_news import NOW
from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Options, open_conversation

TURNS, EVERY = 10_000, 2_000


def main() -> None:
    files = (DATA / f"{name}.jsonl" for name in ("requests", "companion"))
    lines = itertools.chain.from_iterable(file.read_text(encoding="utf-8").splitlines() for file in files)
    requests, chance, process = [json.loads(line)["say"] for line in lines], random.Random(0), psutil.Process()
    print("| Turns | Memory, MB | Threads | Open files | Home, MB |\n|---|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as home,
        open_conversation(Options(Path(home), (str(EDITION),), now=NOW)) as conversation,
    ):
        for turn in range(1, TURNS + 1):
            conversation.record(conversation.answer(Recognition.typed(chance.choice(requests))))
            if turn % EVERY == 0:
                size = sum(file.stat().st_size for file in Path(home).rglob("*")) / 1e6
                memory, files_open = process.memory_info().rss / 1e6, len(process.open_files())
                print(f"| {turn:,} | {memory:.0f} | {process.num_threads()} | {files_open} | {size:.1f} |")


if __name__ == "__main__":
    main()
