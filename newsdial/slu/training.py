"""From the phrasings to a trained decoder."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from newsdial.slu.classes import ENTITIES, class_names, entries
from newsdial.slu.detector import delexicalise
from newsdial.slu.detector_training import train_detector
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN
from newsdial.slu.hvs.training import train
from newsdial.slu.phrasings import act_of, read_phrasings
from newsdial.slu.trained import Trained
from newsdial.slu.values import Values

SEED = 0
HVS_SENTENCES, DETECTOR_SENTENCES = 50_000, 160_000
ITERATIONS = 12


def train_decoder(home: Path | None, report: Callable[[str], None]) -> Trained:
    phrasings, names = read_phrasings(home), class_names(home)
    examples = phrasings.examples(HVS_SENTENCES, SEED, names)
    report(f"Training the HVS model on {len(examples):,} sentences from {len(phrasings.lines)} phrasings.")
    hvs = train(map(_without_callsign, examples), ITERATIONS)

    examples = phrasings.examples(DETECTOR_SENTENCES, SEED, names)
    report(f"Training the act detector on {len(examples):,} sentences.")
    # The detector sees names only as classes, since tomorrow's will be others.
    plain = (name for kind, some in names.items() if kind not in (*ENTITIES, "MAGAZINE") for name in some)
    known = phrasings.vocabulary() | {word for entry in entries(plain, 1) for word in entry.form}
    symbols = cache(partial(delexicalise, names=Values(names, known).names))
    return Trained(hvs, train_detector(examples, known, symbols, SEED))


def _without_callsign(example: Example) -> Example:
    """A parser that had learnt to pass over a strange name before a request would pass over its subject too."""
    if act_of(example.annotation.name) in ("NONE", "ASK"):
        return example
    return replace(example, words=tuple(word for word in example.words if word != UNKNOWN))
