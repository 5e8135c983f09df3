"""ATIS: tab-separated words, BIO tags and intent."""

from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import numbered_lines
from newsdial.lab.corpus import Corpus, Labelled, bio_chunks

FILES = ("train.tsv", "test.tsv")
_HEADER = ["words", "tags", "intent"]


def read(folder: Path) -> Corpus:
    train, test = (_utterances(folder / name) for name in FILES)
    return Corpus("ATIS", train, test, scores_acts=False)


def _utterances(path: Path) -> list[Labelled]:
    lines = ((number, line) for number, line in numbered_lines(path) if line.lower().split() != _HEADER)
    return [_utterance(line, f"{path}, line {number}") for number, line in lines]


def _utterance(line: str, place: str) -> Labelled:
    match [column.split() for column in line.split("\t")]:
        case [words, tags, [intent]] if len(words) == len(tags):
            return Labelled.marked(tuple(map(str.lower, words)), (intent,), list(bio_chunks(tags)))
    raise Problem(f"{place}: a line must have words, one tag for each word, and an intent, with tabs between.")
