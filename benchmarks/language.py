"""How well typed language is understood, on sentences that the decoder was not trained on.

python -m benchmarks.language [--split tune|report] [--misses]
"""

import argparse
import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import SHARED
from newsdial.asr.hypotheses import Recognition
from newsdial.slu.acts import Context, Decoder, ScoredAct
from newsdial.slu.decoder import load_decoder
from newsdial.text import words

OWN = Path(__file__).parent / "data"
NEWS_ACTS = ("LISTNEWS", "READNEWS", "ASK", "FOLLOW", "WHATS_NEW", "BRIEF", "CATCH_UP", "BULLETIN")
REAL_KINDS = {
    "news": ("Real news requests taken as such", NEWS_ACTS),
    "other": ("Real requests for other domains refused", ("NONE",)),
    "stop": ("Real ways to say stop (or goodbye)", ("STOP", "GOODBYE")),
    "repeat": ("Real ways to say repeat (or start again)", ("REPEAT", "RESTART")),
    "affirm": ("Real ways to say yes", ("AFFIRM",)),
    "negate": ("Real ways to say no", ("NEGATE",)),
}
IGNORED = frozenset(words("the a an news of in on for and to this my latest"))


@dataclass(frozen=True)
class Case:
    measure: str
    text: str
    acts: Sequence[str]
    slot_text: str | None = None


def real_requests(split: str) -> Iterator[Case]:
    """Of each kind, the even rows are for tuning and the odd ones for reporting."""
    seen: Counter[str] = Counter()
    for row in _table(SHARED / "requests.tsv"):
        seen[row["kind"]] += 1
        if row["kind"] in REAL_KINDS and seen[row["kind"]] % 2 == (split == "report"):
            measure, acts = REAL_KINDS[row["kind"]]
            marked = " ".join(re.findall(r": ([^]]*)]", row["annotated"]))
            yield Case(measure, row["text"], acts, marked if row["kind"] == "news" else None)


def bystanders(split: str) -> Iterator[Case]:
    for row in _table(SHARED / "speech" / "bystanders" / "labels.tsv")[split == "tune" :: 2]:
        if row["transcript"]:
            yield Case("Bystander transcripts refused", row["transcript"], ("NONE",))


def model_written(split: str) -> Iterator[Case]:
    for name in ("requests", "companion"):
        for record in map(json.loads, (OWN / f"{name}.jsonl").read_text("utf-8").splitlines()):
            if record["split"] == split:
                acts = record["act"] if isinstance(record["act"], list) else [record["act"]]
                yield Case(f"Acts of the model-written {name}.jsonl (no context)", record["say"], acts)


def _table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def slot_words(text: str) -> Counter[str]:
    return Counter(word.removesuffix("'s") for word in words(text) if word not in IGNORED)


def slot_f1(results: Sequence[tuple[Case, ScoredAct]]) -> float:
    pairs = [
        (slot_words(case.slot_text), slot_words(" ".join(slot.words for slot in reading.act.slots)))
        for case, reading in results
        if case.slot_text is not None
    ]
    shared = sum((wanted & found).total() for wanted, found in pairs)
    return 2 * shared / sum(wanted.total() + found.total() for wanted, found in pairs)


def understand(decoder: Decoder, split: str) -> list[tuple[Case, ScoredAct]]:
    cases = [*real_requests(split), *bystanders(split), *model_written(split)]
    return [(case, decoder.decode(Recognition.typed(case.text), Context()).best) for case in cases]


def print_table(results: Sequence[tuple[Case, ScoredAct]]) -> None:
    print("| Measure | Sentences | Right | Right, at 0.6 or more |\n|---|---|---|---|")
    for measure, count in Counter(case.measure for case, _ in results).items():
        right = [r.probability for case, r in results if case.measure == measure and r.act.type in case.acts]
        print(f"| {measure} | {count} | {len(right) / count:.1%} | {sum(p >= 0.6 for p in right) / count:.1%} |")
    print(f"| F1 of the slot words of the real news requests | | {slot_f1(results):.3f} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("tune", "report"), default="report")
    parser.add_argument("--misses", action="store_true", help="list the sentences whose act was wrong")
    args = parser.parse_args()
    results = understand(load_decoder(None), args.split)
    print_table(results)
    for case, reading in results:
        if args.misses and reading.act.type not in case.acts:
            print(f"{case.text}: wanted {case.acts[0]}, got {reading.annotation} at {reading.probability:.2f}")


if __name__ == "__main__":
    main()
