"""DSTC2: callers' turns about restaurants, each with an N-best list and a confusion network."""

import gzip
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from newsdial.asr.confusion_network import Bin
from newsdial.errors import Problem
from newsdial.files import read_text
from newsdial.lab.corpus import Corpus, Heard, Labelled, Pair
from newsdial.lab.ontology import Ontology
from newsdial.slu.hvs.lexicon import LexiconEntry
from newsdial.slu.hvs.model import END, START

FILES = ("train.jsonl.gz", "dev.jsonl.gz", "ontology.json")
# Other words for a value, from the training set's transcripts.
_ALIASES = {
    "asian oriental": ("asian", "oriental"),
    "barbeque": ("barbecue",),
    "belgian": ("belgium",),
    "centre": ("center", "central"),
    "moderate": ("moderately",),
    "north american": ("american",),
    "seafood": ("sea food",),
    "steakhouse": ("steak house",),
}
_SILENT = ("!null", START, END)
_NEARLY_EMPTY = 0.995

_Record = Mapping[str, Any]


def read(folder: Path) -> Corpus:
    train, dev, ontology = (folder / name for name in FILES)
    return Corpus("DSTC2", list(_utterances(train)), list(_utterances(dev)), _ontology(ontology))


def _ontology(path: Path) -> Ontology:
    try:
        values = [(kind, value) for kind, some in json.loads(read_text(path))["informable"].items() for value in some]
    except (ValueError, LookupError, TypeError) as error:
        raise Problem(f"{path} is not a DSTC2 ontology: {error!r}.") from error
    return Ontology(
        LexiconEntry(kind, tuple(form.split()), v) for kind, v in values for form in (v, *_ALIASES.get(v, ()))
    )


def _utterances(path: Path) -> Iterator[Labelled]:
    with gzip.open(path) as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield from [_utterance(json.loads(line))] if line.strip() else ()
            except (ValueError, LookupError, TypeError) as error:
                raise Problem(f"{path}, line {number}: this is not a DSTC2 turn: {error!r}.") from error


def _utterance(turn: _Record) -> Labelled:
    nbest = tuple((tuple(text.split()), math.exp(score)) for text, score in turn["nbest"]) or (((), 1.0),)
    network = tuple(arcs for arcs in map(_bin, turn["cnet"]) if dict(arcs).get("", 0) < _NEARLY_EMPTY)
    items = _items(turn["semantics"])
    # "Any area" and "the phone number" name no value, so they belong to the act.
    pairs = {Pair(f"{act}.{slot}", value) for act, slot, value in items if _names_a_value(slot, value)}
    acts = sorted({" ".join(item).strip() for item in items if not _names_a_value(*item[1:])})
    heard = Heard(nbest, network, _context(turn["system_acts"]))
    return Labelled(heard, tuple(turn["transcript"].split()), tuple(acts), frozenset(pairs))


def _bin(arcs: Sequence[tuple[str, float]]) -> Bin:
    spoken = [(word.lower(), math.exp(score)) for word, score in arcs if word not in _SILENT]
    silence = sum(math.exp(score) for word, score in arcs if word in _SILENT)
    return tuple(sorted([*spoken, ("", silence)] if silence else spoken, key=lambda arc: -arc[1]))


def _items(acts: Sequence[_Record]) -> list[tuple[str, str, str]]:
    return [(act["act"], slot, str(value)) for act in acts for slot, value in act["slots"] or [("", "")]]


def _names_a_value(slot: str, value: str) -> bool:
    return slot not in ("", "slot") and value != "dontcare"


def _context(acts: Sequence[_Record]) -> tuple[str, ...]:
    items = _items(acts)
    asked = (f"{act} {value if slot == 'slot' else slot}" for act, slot, value in items)
    return tuple(sorted({f"system {feature}" for feature in (*asked, *(act for act, _, _ in items))}))
