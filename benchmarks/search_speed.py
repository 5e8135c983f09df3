"""What indexing, opening and searching cost among many made-up stories.

python -m benchmarks.search_speed [--stories 10000] [--words-only] [--cpu]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path

from benchmarks.editions import indexed_store
from benchmarks.synthetic_news import NOW, PLACES, SUBJECTS, write_feeds
from newsdial import models
from newsdial.news.edition import Edition
from newsdial.news.qa.reader import load_reader
from newsdial.news.search import indexing
from newsdial.news.stories import Inquiry, Query

Task = Callable[[], object]


def requests(edition: Edition) -> dict[str, Sequence[Task]]:
    """No request comes twice, so none is answered from a cache."""
    places, subjects = PLACES.split(", "), ", ".join(SUBJECTS.values()).split(", ")
    pairs = list(zip(places * 2, subjects[::2], strict=False))
    queries = {
        "Top stories": [Query(since=NOW - timedelta(hours=hours)) for hours in range(20, 120, 10)] + [Query()],
        "A genre": [Query(genre=genre) for genre in SUBJECTS],
        "A name": [Query((place,)) for place in [*places, "Europe", "United States"]],
        "A word": [Query((subject,)) for subject in subjects[1::2]],
        "A name and a word": [Query(pair) for pair in pairs],
        "A misspelling": [Query((word[:2] + word[3] + word[2] + word[4:],)) for word in subjects if len(word) > 6],
        "A title": [Query((story.title.lower(),)) for story in edition.search(Query(), 20).stories],
    }
    questions = [f"how many people in {place} had seen the {subject}" for place, subject in reversed(pairs)]
    searches = {kind: [partial(edition.search, query) for query in each] for kind, each in queries.items()}
    return {
        **searches,
        "A question": [partial(edition.answer, Inquiry(question), load_reader()) for question in questions],
    }


def report(name: str, tasks: Sequence[Task], clock: Callable[[], float]) -> None:
    times = []
    for task in tasks:
        start = clock()
        task()
        times.append(1000 * (clock() - start))
    print(f"| {name} | {statistics.median(times):.1f} | {max(times):.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the search of many made-up stories.")
    parser.add_argument("--stories", type=int, default=10_000)
    parser.add_argument("--words-only", action="store_true", help="skip the vectors, which take minutes to make")
    parser.add_argument("--cpu", action="store_true", help="count this thread's CPU time, for a busy machine")
    args = parser.parse_args()
    clock, meaning = time.thread_time if args.cpu else time.perf_counter, not args.words_only
    if meaning:
        models.ENCODER.install()
    with tempfile.TemporaryDirectory() as folder:
        write_feeds(feeds := Path(folder, "feeds"), args.stories)
        with indexed_store(Path(folder), feeds, meaning) as db:
            print(f"| {args.stories} stories | Median ms | Worst ms |\n|---|---|---|")
            report("Indexing with nothing new", [partial(indexing.update, db, NOW, meaning)] * 5, clock)
            report("Opening an edition", [partial(Edition, db, lambda: NOW)] * 5, clock)
            edition = Edition(db, lambda: NOW)
            report("The first search, which waits for the vectors", [partial(edition.search, Query(("rain",)))], clock)
            for kind, tasks in requests(edition).items():
                report(kind, tasks, clock)


if __name__ == "__main__":
    main()
