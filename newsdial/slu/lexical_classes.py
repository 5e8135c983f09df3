"""The lexical classes of the news domain, and every way to take some words as a value of one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from newsdial.files import numbered_lines
from newsdial.language import ONTOLOGY
from newsdial.names import CLASS_FILES, Name, read_class
from newsdial.slu.hvs.lexicon import Lexicon, LexiconEntry, Span
from newsdial.slu.hvs.model import UNKNOWN_WORDS
from newsdial.text import Words, words

CLOSED_CLASSES = CLASS_FILES | {
    "ORDINAL": "ordinals.txt",
    "WHEN": "times.txt",
    "POSITION": "positions.txt",
    "DURATION": "durations.txt",
}
OPEN_CLASSES = ("TOPIC", "OUTLET")  # any words may be these
ENTITIES = ("LOCATION", "ORGANIZATION", "PERSON", "PRODUCT", "EVENT")

# Set by hand; benchmarks.language shows the effect.
# Roughly one over the number of a class's members that are in common use.
MEMBER = {"MAGAZINE": 0.03, "GENRE": 0.07, "NUMBER": 0.1, "ORDINAL": 0.15, "WHEN": 0.2, "POSITION": 0.3}
MEMBER |= {"DURATION": 0.1} | dict.fromkeys(ENTITIES, 0.004)
TODAYS = 0.15  # the news brings far more names than the ontology has, so each is less likely
LONGEST_TOPIC, LONGEST_OUTLET, LONGEST_NUMBER = 12, 5, 6
# P(word | open class), for a word that the phrasings have, one that they lack, and some special kinds.
COMMON_WORD, RARE_WORD = 2e-4, 0.7 / UNKNOWN_WORDS
JOINER, OUTER_FUNCTION_WORD, MASTHEAD = 5e-3, 1e-8, 2e-2
JOINERS = ("of", "and", "the", "in", "on", "for", "to", "at")
GOES_ON = 0.4  # the chance of one more word in an open value


def class_names(home: Path | None) -> dict[str, tuple[Name, ...]]:
    """The members of each closed class. A file of the same name in the listener's ontology/ adds to it."""
    folders = [ONTOLOGY, home / "ontology"] if home else [ONTOLOGY]
    return {
        kind: tuple(name for folder in folders if (folder / file).is_file() for name in read_class(kind, folder / file))
        for kind, file in CLOSED_CLASSES.items()
    }


def entries(names: Iterable[Name], probability: float) -> Iterator[LexiconEntry]:
    """Every form of the names. One that is in many of today's stories is likelier to be meant."""
    for name in names:
        prominence = min(1 + name.mentions, 10)
        for form in filter(None, dict.fromkeys(map(words, name.forms))):
            yield LexiconEntry(name.kind, form, name.value, probability * prominence)


def words_in_file(file: str) -> frozenset[str]:
    return frozenset(word for _, line in numbered_lines(ONTOLOGY / file) for word in words(line))


class LexicalClasses:
    """The ontology's names stay for good. Each `learn` replaces today's."""

    def __init__(self, names: Mapping[str, Sequence[Name]], common: Collection[str]) -> None:
        self.function_words = words_in_file("function-words.txt")
        self._mastheads = words_in_file("outlet-words.txt")
        self._common = common
        self._listed = Lexicon(entry for kind, some in names.items() for entry in entries(some, MEMBER[kind]))
        self._today = self._plain_today = Lexicon(())

    def learn(self, names: Sequence[Name]) -> None:
        found = [entry for name in names for entry in entries([name], MEMBER[name.kind] * TODAYS)]
        found = [entry for entry in found if not self.function_words.issuperset(entry.form)]
        self._today = Lexicon(entry for entry in found if not self._is_plain(entry))
        self._plain_today = Lexicon(entry for entry in found if self._is_plain(entry))

    def _is_plain(self, entry: LexiconEntry) -> bool:
        return len(entry.form) == 1 and entry.form[0] in self._common

    def spans(self, words: Words) -> list[Span]:
        """All values that end with the last word."""
        return [*self.names(words), *self._plain_today.spans(words), *self._topics(words), *self._outlets(words)]

    def names(self, words: Words) -> list[Span]:
        """Those that the ontology lists or that look like names: a shop called Next does not."""
        last, end = words[-1], len(words)
        if last.isdecimal() and len(last) <= LONGEST_NUMBER:
            return [*self._named(words), Span(end - 1, end, "NUMBER", str(int(last)), MEMBER["NUMBER"])]
        if last.endswith("'s") and last not in self.function_words:
            return self._named(words) + self._named((*words[:-1], last[:-2]))
        return self._named(words)

    def _named(self, words: Words) -> list[Span]:
        return self._listed.spans(words) + self._today.spans(words)

    def _topics(self, words: Words) -> Iterator[Span]:
        end, inside = len(words), 1 - GOES_ON
        for start in range(end - 1, max(end - LONGEST_TOPIC, 0) - 1, -1):
            outer = self._chance(words[start], OUTER_FUNCTION_WORD)
            yield Span(start, end, "TOPIC", "", inside * outer)
            if outer == OUTER_FUNCTION_WORD and start == end - 1:
                return
            inside *= GOES_ON * (JOINER if words[start] in JOINERS else self._chance(words[start], COMMON_WORD))

    def _outlets(self, words: Words) -> Iterator[Span]:
        """Any words may name an outlet, but few do unless one of them is such as "Gazette"."""
        end, chance, marked = len(words), 1 - GOES_ON, False
        for start in range(end - 1, max(end - LONGEST_OUTLET, 0) - 1, -1):
            if words[start] in self.function_words:
                return
            marked |= words[start] in self._mastheads
            chance *= MASTHEAD if words[start] in self._mastheads else self._chance(words[start], 0)
            yield Span(start, end, "OUTLET", "", chance if marked and end - start > 1 else chance / 20)
            chance *= GOES_ON

    def _chance(self, word: str, function_word: float) -> float:
        return function_word if word in self.function_words else COMMON_WORD if word in self._common else RARE_WORD
