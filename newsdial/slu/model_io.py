"""The decoder's trained models: training them from the phrasings, saving and loading."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as BadCompression

from newsdial.errors import Problem
from newsdial.files import make_private
from newsdial.language import phrase
from newsdial.slu.act_classifier import ActClassifier, delexicalise
from newsdial.slu.acts import ActType
from newsdial.slu.classifier_training import train_classifier
from newsdial.slu.grammar.phrasings import act_of, fingerprint, own_files, read_phrasings
from newsdial.slu.hvs.definition import read_definition, write_definition
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN, HvsModel
from newsdial.slu.hvs.training import train
from newsdial.slu.lexical_classes import ENTITIES, LexicalClasses, class_names, entries

SHIPPED = Path(__file__).parent / "shipped"
VERSION = 1
_HVS, _CLASSIFIER, _STAMP = "hvs.txt", "detector.npz", "stamp.txt"

SEED = 0
HVS_SENTENCES, CLASSIFIER_SENTENCES = 50_000, 160_000
ITERATIONS = 12  # of EM


@dataclass(frozen=True)
class SluModels:
    hvs: HvsModel
    classifier: ActClassifier


def own_folder(home: Path) -> Path:
    return home / "decoder"


def is_current(folder: Path, home: Path | None) -> bool:
    """Whether the folder was trained on the phrasings as they now stand."""
    return _stamp(folder) == [str(VERSION), fingerprint(home)]


def load(home: Path | None, announce: Callable[[str], object]) -> SluModels:
    """Models that know the listener's phrasings. If they must be trained first, `announce` is told of the wait."""
    if home is None or not own_files(home):
        return _read(SHIPPED)
    try:
        if is_current(own_folder(home), home):
            with suppress(Problem):  # a damaged one is made again
                return _read(own_folder(home))
        return _retrained(home, announce)
    except Problem as problem:
        announce(phrase("decoder.usual_phrasings", problem=problem))
        return _read(SHIPPED)


def _retrained(home: Path, announce: Callable[[str], object]) -> SluModels:
    read_phrasings(home)  # a mistake is named before any wait is promised
    announce(phrase("decoder.retraining"))
    models = train_decoder(home, report=lambda _: None)
    try:
        save(models, own_folder(home), home)
    except Problem as problem:
        announce(phrase("decoder.not_kept", problem=problem))
    return models


def _stamp(folder: Path) -> list[str]:
    return (folder / _STAMP).read_text("ascii", "replace").split() if (folder / _STAMP).is_file() else []


def _read(folder: Path) -> SluModels:
    try:
        return SluModels(read_definition((folder / _HVS).read_text("utf-8")), ActClassifier.load(folder / _CLASSIFIER))
    except (OSError, ValueError, LookupError, EOFError, BadZipFile, BadCompression) as error:
        raise Problem(phrase("decoder.damaged", folder=folder)) from error


def save(models: SluModels, folder: Path, home: Path | None) -> None:
    """The stamp goes first and comes back last, so that a half-written decoder is never taken for the listener's."""
    try:
        make_private(folder)
        (folder / _STAMP).unlink(missing_ok=True)
        (folder / _HVS).write_text(write_definition(models.hvs), "utf-8", newline="\n")
        models.classifier.save(folder / _CLASSIFIER)
        (folder / _STAMP).write_text(f"{VERSION} {fingerprint(home)}\n", "ascii", newline="\n")
    except OSError as error:
        raise Problem(phrase("decoder.unwritable", folder=folder, cause=error.strerror)) from error


def train_decoder(home: Path | None, report: Callable[[str], None]) -> SluModels:
    phrasings, names = read_phrasings(home), class_names(home)
    examples = phrasings.examples(HVS_SENTENCES, SEED, names)
    report(f"Training the HVS model on {len(examples):,} sentences from {len(phrasings.lines)} phrasings.")
    hvs = train(map(_without_callsign, examples), ITERATIONS)

    examples = phrasings.examples(CLASSIFIER_SENTENCES, SEED, names)
    report(f"Training the act classifier on {len(examples):,} sentences.")
    # The classifier sees names only as classes, since tomorrow's will be others.
    plain = (name for kind, some in names.items() if kind not in (*ENTITIES, "MAGAZINE") for name in some)
    known = phrasings.vocabulary() | {word for entry in entries(plain, 1) for word in entry.form}
    symbols = cache(partial(delexicalise, names=LexicalClasses(names, known).names))
    return SluModels(hvs, train_classifier(examples, known, symbols, SEED))


def _without_callsign(example: Example) -> Example:
    """A parser that had learnt to pass over a strange name before a request would pass over its subject too."""
    if act_of(example.annotation.name) in (ActType.NONE, ActType.ASK):
        return example
    return replace(example, words=tuple(word for word in example.words if word != UNKNOWN))
