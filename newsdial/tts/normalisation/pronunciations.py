"""Words and phrases that are not said as they are written."""

import re
from collections.abc import Iterable
from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import numbered_lines
from newsdial.language import phrase
from newsdial.tts.normalisation.marks import plain

LARGEST_FILE = 2_000_000  # bytes
_TOKEN = re.compile(r"\w+|\S")
_ENTRY = re.compile(r"(.+?)(?::\s|[=\t]|:(?=[^:]*$))(.+)")
_LONGEST_LINE = 500


class Pronunciations:
    """Lines of the form `Siobhan: Shivawn`. What is written in lower case matches any case. Later files win."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.faults: list[str] = []
        self._by_first_word: dict[str, list[tuple[str, str]]] = {}
        for path in filter(Path.exists, paths):
            try:
                self._read(path)
            except Problem as problem:
                self.faults.append(str(problem))
        for entries in self._by_first_word.values():
            entries.sort(key=lambda entry: -len(entry[0]))

    def applied(self, text: str) -> str:
        pieces, done = [], 0
        for token in _TOKEN.finditer(text):
            for written, said in self._by_first_word.get(token[0].lower(), ()):
                if token.start() >= done and _stands_at(written, text, token.start()):
                    pieces += [text[done : token.start()], said]
                    done = token.start() + len(written)
        return "".join(pieces) + text[done:]

    def _read(self, path: Path) -> None:
        if path.stat().st_size > LARGEST_FILE:
            raise Problem(phrase("file.large", name=path.name, megabytes=LARGEST_FILE // 10**6))
        if bad := [number for number, line in numbered_lines(path) if not self._add(line)]:
            raise Problem(phrase("file.pronunciation", name=path.name, number=bad[0]))

    def _add(self, line: str) -> bool:
        entry = _ENTRY.fullmatch(line) if len(line) <= _LONGEST_LINE else None
        written, said = map(plain, entry.groups()) if entry else ("", "")
        if not (said and (first := _TOKEN.match(written))):
            return False
        self._by_first_word.setdefault(first[0].lower(), []).insert(0, (written, said))
        return True


def _stands_at(written: str, text: str, start: int) -> bool:
    end = start + len(written)
    found = text[start:end]
    runs_on = written[-1].isalnum() and text[end : end + 1].isalnum()
    return written in (found, found.lower()) and not runs_on
