"""Trains a decoder on a corpus and scores it."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from newsdial.cli.options import DECODERS, add_home_option, path

if TYPE_CHECKING:
    from newsdial.lab.evaluation import Evaluation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=path, metavar="FOLDER", help="an ATIS or DSTC2 folder, or the word news")
    parser.add_argument("--decoder", choices=DECODERS, default="hvs", type=str.lower)
    about = "the top hypothesis, the N-best list or the confusion network"
    parser.add_argument("--input", choices=("top", "nbest", "cnet"), default="top", help=about)
    parser.add_argument("--context", action="store_true", help="also use the last system act")
    about = "how many words a tagger sees on each side (default: 6)"
    parser.add_argument("--window", type=int, choices=range(8), default=6, metavar="WORDS", help=about)
    parser.add_argument("--tune", action="store_true", help="score on the last sixth of the training set instead")
    parser.add_argument("--plot", type=path, metavar="FILE.png", help="plot calibration, and F against word errors")
    parser.add_argument("--json", action="store_true", help="end with the scores as one line of JSON")
    add_home_option(parser)


def run(args: Namespace) -> int:
    from newsdial.lab.corpora import read_corpus
    from newsdial.lab.corpus import Setup
    from newsdial.lab.evaluation import evaluate

    corpus = read_corpus(args.folder, args.home)
    corpus = corpus.for_tuning() if args.tune else corpus
    sizes = f"{len(corpus.train):,} utterances of {corpus.name}, to score on {len(corpus.test):,}"
    print(f"Training the {args.decoder} decoder on {sizes}.", file=sys.stderr)
    result = evaluate(args.decoder, corpus, Setup(args.input, args.context, args.window))
    print(_as_json(result) if args.json else _as_text(result))
    if args.plot:
        from newsdial.lab.plots import plot

        plot({args.decoder: result.marked}, corpus.test, args.plot)
    return 0


def _as_text(result: Evaluation) -> str:
    return (
        f"Pooled F: {result.scores.pooled_f}\nMean F: {result.scores.mean_f}\nICE: {result.scores.ice}\n"
        f"Acts right: {result.act_accuracy}\n"
        f"Training took {result.training_seconds:.0f} s, and each utterance {result.milliseconds:.1f} ms."
    )


def _as_json(result: Evaluation) -> str:
    scores = result.scores
    estimates = {"f": scores.pooled_f, "mean_f": scores.mean_f, "ice": scores.ice, "acts": result.act_accuracy}
    return json.dumps(
        {name: estimate.value for name, estimate in estimates.items()}
        | {"intervals": {name: estimate[1:] for name, estimate in estimates.items()}}
        | {"training_seconds": result.training_seconds, "milliseconds": result.milliseconds}
    )
