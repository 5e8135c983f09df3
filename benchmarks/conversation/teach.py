"""Turns labelled dialogues into a file for grammars/turns, with the day's names and headlines replaced by classes."""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.conversation.dialogues import labelled_turns, parts_of, turns_in
from newsdial.language import word_set
from newsdial.news.search.terms import is_common
from newsdial.slu.grammar.phrasings import read_phrasings
from newsdial.slu.lexical_classes import LexicalClasses, class_names
from newsdial.text import Words, words

_MARK = re.compile(r"\[(\w+):\s*([^]]*)]")
_NAMES = {"person": "person", "author": "person", "place": "location", "org": "organization", "name": "event"}
_CLOSED = {"section": ("GENRE",), "number": ("ORDINAL", "NUMBER", "DURATION"), "when": ("WHEN",)}
_CONCEPTS = {"source": "from", "author": "by", "except": "but", "not": "not"}
_PREPOSITIONS = word_set("speech.hanging") - {"a", "an", "and", "the"} | {"by", "to", "around"}
_LONGEST_TOPIC, _QUOTED = 7, 3  # words; so many in a row from a headline are a quotation
_UNMARKED_NAME = re.compile(r"\b[A-Z][\w'’]+")
_PROPER_BUT_PLAIN = {*read_phrasings(None).rules["TONGUE"].words(), "english", "ok", "tv", "i"}
_FRAMES = {line.frame for line in read_phrasings(None).lines}


@cache
def _classes() -> LexicalClasses:
    return LexicalClasses(class_names(None), ())


def _closed(said: Words, kinds: tuple[str, ...]) -> str:
    found = {span.symbol for span in _classes().names(said) if span.start == 0}
    return next((f"<{kind.lower()}>" for kind in kinds if kind in found), "")


def _runs(said: Words) -> set[Words]:
    return {said[start : start + _QUOTED] for start in range(len(said) - _QUOTED + 1)}


def _plain(text: str) -> list[str]:
    """A name that the writer did not mark is left out too."""
    named = {word for name in _UNMARKED_NAME.findall(text) for word in words(name)}
    return ["<rare>" if word in named and not _is_plain(word) else word for word in words(text)]


def _is_plain(word: str) -> bool:
    stem = word.partition("'")[0]
    return (
        is_common(stem)
        or stem in _PROPER_BUT_PLAIN
        or word.endswith("n't")
        or _closed((word,), ("WHEN", "GENRE")) != ""
    )


def _reference(mark: str, text: str, quotations: set[Words]) -> str:
    said = words(text)
    if mark in _NAMES:
        return f"<{_NAMES[mark]}>"
    if mark == "source":
        return "<magazine>"
    if closed := _closed(said, _CLOSED.get(mark, ("GENRE", "LOCATION", "MAGAZINE", "ORDINAL", "NUMBER"))):
        return closed
    if mark in ("number", "when"):
        return _closed(said, ("POSITION",)) or " ".join(said)
    is_plain = len(said) <= _LONGEST_TOPIC and all(map(_is_plain, said)) and quotations.isdisjoint(_runs(said))
    return f"<topic: {' '.join(said)}>" if is_plain else "<topic>"


def _template(text: str, frame: str, quotations: set[Words]) -> str:
    """A value goes under the concept that the word before it opens."""
    tokens: list[str] = []
    pieces, retracted = _MARK.split(text), False
    for plain, mark, value in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        lead = _plain(plain)
        if frame.startswith("NONE") and mark in (*_NAMES, "source"):
            tokens += [*lead, "<some_name>"]
            continue
        if not words(value) or frame.startswith("NONE"):
            tokens += [*lead, *_plain(value)]
            continue
        reference, opening = _reference(mark, value, quotations), lead[-2:] if lead[-1:] == ["the"] else lead[-1:]
        concept = "instead" if retracted else _CONCEPTS.get(mark, "about")
        retracted = mark == "not" and opening[:1] != ["not"]
        is_opened = concept in ("but", "instead") or opening[:1] == ["not"] or _PREPOSITIONS.intersection(opening[:1])
        if opening and is_opened and not retracted and (mark not in ("number", "when") or concept == "instead"):
            concept = "about" if concept == "by" and opening[0] != "by" else concept
            tokens += [*lead[: -len(opening)], f"{{{concept}: {' '.join(opening)} {reference}}}"]
        else:
            tokens += [*lead, reference]
    return " ".join([*tokens, *_plain(pieces[-1])])


def _part(frame: str, template: str) -> str:
    """Two conventions that writers are not told: only a subject can be bare, and the paper's "read the news about"."""
    act, _, variety = frame.partition(".")
    if variety in ("bare", "continues", "corrects") and "<" not in template:
        frame = act
    if frame == "LISTNEWS" and re.search(r"\bread (me |out )?(the )?news {about", template):
        frame = "READNEWS"
    return f"{frame}: {template}"


def lines(folder: Path) -> Iterator[str]:
    titles = (words(story["title"]) for record in turns_in(folder) for story in record["reply"]["stories"])
    quotations = {run for title in titles for run in _runs(title)}
    for record in labelled_turns(folder):
        parts = parts_of(record["turn"])
        if all(frame in _FRAMES for frame, _ in parts):
            said = "; ".join(_part(frame, _template(text, frame, quotations)) for frame, text in parts)
            yield f"{' '.join(record['moment'])} > {said}"
        else:
            print(f"Left out: {record['turn']}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    print("# Model-written and model-labelled. docs/understanding.md explains the format.")
    for folder in parser.parse_args().folders:
        print(*lines(folder), sep="\n")


if __name__ == "__main__":
    main()
