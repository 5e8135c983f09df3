"""What becomes of every real feed and OPML file. With --text, all that would be read out, to be checked for junk."""

import argparse
from pathlib import Path

from benchmarks import SHARED
from newsdial.errors import Problem
from newsdial.news.ingest import formats
from newsdial.news.ingest.feed_reader import read_contents
from newsdial.news.ingest.opml import read_opml
from newsdial.news.stories import Contents, Feed


def contents_of(path: Path) -> Contents:
    return read_contents(Feed(str(path)), path.read_bytes())


def outcome(path: Path) -> str:
    try:
        if path.suffix == ".opml":
            feeds, left_out = read_opml(path)
            return f"{len(feeds)} feeds, {len(left_out)} left out"
        contents, entries = contents_of(path), formats.parse(path.read_bytes()).entries
    except Problem as problem:
        return f"refused: {problem}"
    dated, whole = (sum(bool(getattr(item, part)) for item in contents.items) for part in ("published", "article"))
    return f"{contents.outlet}: {len(contents.items)} stories of {len(entries)} items, {dated} dated, {whole} whole"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", nargs="+", type=Path, metavar="FEED")
    if texts := parser.parse_args().text:
        for item in (item for path in texts for item in contents_of(path).items):
            print(f"{item.outlet}: {item.title}", *item.summary.splitlines(), sep="\n    ")
        return
    print("| File | Outcome |\n|---|---|")
    for path in sorted([*filter(Path.is_file, SHARED.glob("feeds/**/*")), *SHARED.glob("opml/*")]):
        print(f"| {path.parent.name}/{path.name} | {outcome(path)} |")


if __name__ == "__main__":
    main()
