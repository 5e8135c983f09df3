"""Word F1 of article text against each page's published body text."""

import gzip
from collections import Counter
from pathlib import Path
from statistics import mean

import trafilatura

from benchmarks import SHARED
from newsdial.files import read_text
from newsdial.news.ingest.extraction import article_text
from newsdial.text import words

ARTICLES = SHARED / "articles"


def word_f1(found: str, truth: str) -> float:
    ours, theirs = Counter(words(found)), Counter(words(truth))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def scores(text: Path) -> tuple[float, float]:
    page, truth = gzip.decompress(text.with_suffix(".html.gz").read_bytes()), read_text(text)
    return word_f1(trafilatura.extract(page) or "", truth), word_f1("\n".join(article_text(page, "")), truth)


def main() -> None:
    results = [scores(text) for text in sorted(ARTICLES.glob("*.txt"))]
    print("| Pages | trafilatura as it comes | newsdial | newsdial's worst page |\n|---|---|---|---|")
    for name, part in (("Tuned on", results[::2]), ("Held out", results[1::2]), ("All", results)):
        stock, ours = zip(*part, strict=True)
        print(f"| {name} ({len(part)}) | {mean(stock):.3f} | {mean(ours):.3f} | {min(ours):.3f} |")


if __name__ == "__main__":
    main()
