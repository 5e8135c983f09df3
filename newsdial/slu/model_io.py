"""The decoder's trained models: training them from the phrasings, saving and loading."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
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
from newsdial.slu.classifier_training import tagged_turns, train_classifier
from newsdial.slu.grammar.phrasings import fingerprint, own_files, read_phrasings
from newsdial.slu.grammar.sampling import SampledTurn, Sampler, recogniser_sentences
from newsdial.slu.hvs.definition import read_definition, write_definition
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN, HvsModel
from newsdial.slu.hvs.training import train
from newsdial.slu.lexical_classes import ENTITIES, LexicalClasses, class_names, entries
from newsdial.slu.tagger import WordTagger, train_tagger
from newsdial.slu.transformer_tagger import tuned_phrasings
from newsdial.text import Words

SHIPPED = Path(__file__).parent / "shipped"
VERSION = 3
_HVS, _CLASSIFIER, _TAGGER, _STAMP = "hvs.txt", "classifier.npz", "tagger.npz", "stamp.txt"
_SENTENCES = "sentences.tsv"

HVS_SENTENCES, CLASSIFIER_SENTENCES, RECOGNISER_SENTENCES = 36_000, 120_000, 12_000
ITERATIONS = 12  # of EM


@dataclass(frozen=True)
class SluModels:
    hvs: HvsModel
    classifier: ActClassifier
    tagger: WordTagger


def sentences_to_expect(home: Path | None) -> Counter[tuple[str, Words]]:
    """For the recogniser's language model. Sampling takes a second, so the shipped phrasings have theirs ready."""
    if home and own_files(home):
        with suppress(Problem):  # `load` meets the same mistake, and names it
            return recogniser_sentences(read_phrasings(home), RECOGNISER_SENTENCES)
    rows = (line.split("\t") for line in (SHIPPED / _SENTENCES).read_text("utf-8").splitlines())
    return Counter({(act, tuple(text.split())): int(count) for count, act, text in rows})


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
        hvs = read_definition((folder / _HVS).read_text("utf-8"))
        return SluModels(hvs, ActClassifier.load(folder / _CLASSIFIER), WordTagger.load(folder / _TAGGER))
    except (OSError, ValueError, LookupError, EOFError, BadZipFile, BadCompression) as error:
        raise Problem(phrase("decoder.damaged", folder=folder)) from error


def save(models: SluModels, folder: Path, home: Path | None) -> None:
    """The stamp goes first and comes back last, so that a half-written decoder is never taken for the listener's."""
    try:
        make_private(folder)
        (folder / _STAMP).unlink(missing_ok=True)
        (folder / _HVS).write_text(write_definition(models.hvs), "utf-8", newline="\n")
        models.classifier.save(folder / _CLASSIFIER)
        models.tagger.save(folder / _TAGGER)
        if home is None:
            counts = recogniser_sentences(read_phrasings(None), RECOGNISER_SENTENCES).items()
            rows = (f"{count}\t{act}\t{' '.join(said)}\n" for (act, said), count in counts)
            (folder / _SENTENCES).write_text("".join(rows), "utf-8", newline="\n")
        (folder / _STAMP).write_text(f"{VERSION} {fingerprint(home)}\n", "ascii", newline="\n")
    except OSError as error:
        raise Problem(phrase("decoder.unwritable", folder=folder, cause=error.strerror)) from error


def train_decoder(home: Path | None, report: Callable[[str], None]) -> SluModels:
    phrasings, names = read_phrasings(home), class_names(home)
    sampler, vocabulary = Sampler(phrasings, names), phrasings.vocabulary()

    examples = [*sampler.phrased(HVS_SENTENCES), *_parts(sampler.turns(HVS_SENTENCES // 2))]
    report(f"Training the HVS model on {len(examples):,} sentences.")
    hvs = train((_within(vocabulary, example) for example in examples), ITERATIONS)

    report(f"Training the act classifier on {len(phrasings.lines)} phrasings and {len(phrasings.turns):,} turns.")
    # The networks see names only as classes, since tomorrow's will be others.
    plain = (name for kind, some in names.items() if kind not in (*ENTITIES, "MAGAZINE") for name in some)
    known = vocabulary | {word for entry in entries(plain, 1) for word in entry.form}
    symbols = cache(partial(delexicalise, names=cache(LexicalClasses(names, known).names)))
    count, tuned = CLASSIFIER_SENTENCES, tuned_phrasings()
    phrased = sampler.phrased(count, lambda line: line.text in tuned)
    added = sampler.phrased(count, lambda line: line.text not in tuned)
    turns = sampler.turns(count // 3)
    classifier = train_classifier([*phrased, *added], set(added) - set(phrased), turns, known, symbols)

    report("Training the word tagger.")
    tagged = list(tagged_turns(sampler.phrased(count // 12), sampler.turns(count // 7)))
    return SluModels(hvs, classifier, train_tagger(tagged, known, partial(symbols, keeps_length=True)))


def _parts(turns: Iterable[SampledTurn]) -> Iterator[Example]:
    return (part for turn in turns for part in turn.parts)


def _within(vocabulary: Collection[str], example: Example) -> Example:
    valued = {word for _, concept in example.annotation.flatten() for word in concept.value}
    return replace(example, words=tuple(w if w in vocabulary or w in valued else UNKNOWN for w in example.words))
