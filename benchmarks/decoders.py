"""Remakes every table and plot of docs/decoders.md: python -m benchmarks.decoders [dstc2] [atis] [news] [spoken]"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from benchmarks import SHARED
from benchmarks.hearing.rivals import compare_on_speech
from newsdial.cli.options import DECODERS
from newsdial.lab.corpora import read_corpus
from newsdial.lab.corpus import Setup
from newsdial.lab.evaluation import Evaluation, evaluate
from newsdial.lab.plots import plot

PLOT = Path(__file__).parents[1] / "docs" / "decoders.png"
_INPUTS = {
    "top hypothesis": Setup("top"),
    "N-best list": Setup("nbest"),
    "confusion network": Setup("cnet"),
    "confusion network and context": Setup("cnet", context=True),
}

Run = tuple[str, str, Setup]  # a decoder, and its input in words and as set up


def table(folder: Path, runs: Sequence[Run]) -> dict[tuple[str, str], Evaluation]:
    corpus, results = read_corpus(folder, None), {}
    print(f"\n| {corpus.name} | Input | Pooled F | Mean F | ICE | Acts right | Training | Each utterance |")
    print("|---" * 8 + "|")
    for name, label, setup in runs:
        results[name, label] = result = evaluate(name, corpus, setup)
        scores = f"{result.scores.pooled_f} | {result.scores.mean_f} | {result.scores.ice} | {result.act_accuracy}"
        times = f"{result.training_seconds:.0f} s | {result.milliseconds:.1f} ms"
        print(f"| {name} | {label} | {scores} | {times} |", flush=True)
    return results


def dstc2() -> None:
    runs = [("svm", label, setup) for label, setup in _INPUTS.items()]
    for name in ("crf", "hvs", "lstm"):
        runs += [(name, label, _INPUTS[label]) for label in ("top hypothesis", "confusion network")]
    results = table(SHARED / "dstc2", runs)
    plotted = {f"{name}, {label}": result.marked for (name, label), result in list(results.items())[:4]}
    plot(plotted, read_corpus(SHARED / "dstc2", None).test, PLOT)


def atis() -> None:
    runs = [(name, "words", Setup()) for name in ("flat", "hvs", "svm")]
    for name in ("crf", "elman", "jordan", "lstm"):
        runs += [(name, "one word", Setup(window=0)), (name, "window", Setup())]
    table(SHARED / "atis", runs)


def news() -> None:
    table(Path("news"), [(name, "words", Setup()) for name in DECODERS])


def main() -> None:
    parts = {"dstc2": dstc2, "atis": atis, "news": news, "spoken": compare_on_speech}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    for part in parser.parse_args().parts or parts:
        parts[part]()


if __name__ == "__main__":
    main()
