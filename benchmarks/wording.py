"""What would be spoken for every title and summary of a folder of feeds.

A program can count only leftovers. Misreadings have to be read for, so `--show` prints the text to be read.
"""

import argparse
import re
import tempfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from sqlite3 import connect

from benchmarks import EDITION
from newsdial.news.newsroom import Newsroom
from newsdial.sentences import split_sentences
from newsdial.tts.normalisation import Normaliser

NOW = datetime.fromisoformat("2026-08-13T14:00:00Z")
LEFTOVERS = {
    "A digit or a symbol": re.compile(r"[\d_]|[^\w .,;:!?'-]"),
    "Markup or an address": re.compile(r"\b(?:nbsp|amp|href|div|https?|www|a web address)\b"),
    "A promotion or a credit": re.compile(
        r"(?i)continue reading|read more|sign up|subscribe|newsletter|click here|photograph:|getty|appeared first"
    ),
}


def items(feeds: Path, home: Path) -> list[list[str]]:
    """The sentences of each story that the newsroom keeps."""
    with Newsroom.open(home, [str(feeds)], False, lambda: NOW):
        (store,) = home.glob("runs/*.sqlite")
        with closing(connect(store)) as db:
            rows = db.execute("SELECT title, summary FROM stories ORDER BY number").fetchall()
    return [[title, *split_sentences(summary)] for title, summary in rows]


def report(spoken: list[list[str]], seconds: float) -> None:
    print(f"| Of {len(spoken)} items | Count |\n|---|---|")
    for fault, pattern in LEFTOVERS.items():
        print(f"| {fault} | {sum(any(map(pattern.search, item)) for item in spoken)} |")
    print(f"\nWording takes {1000 * seconds / sum(map(len, spoken)):.2f} ms of CPU a sentence.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", nargs="?", type=Path, default=EDITION)
    parser.add_argument("--show", action="store_true", help="print each item as it would be spoken")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        written, wording = items(args.feeds, Path(home)), Normaliser(Path(home))
    start = time.process_time()
    spoken = [list(map(wording.spoken, item)) for item in written]
    seconds = time.process_time() - start
    if args.show:
        print("\n".join(f"{number}. {' | '.join(item)}" for number, item in enumerate(spoken, 1)), end="\n\n")
    report(spoken, seconds)


if __name__ == "__main__":
    main()
