"""Every way to take a stretch of words as the value of a class, with P(words | class)."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from newsdial.names import Name
from newsdial.slu.classes import ENTITIES, entries, word_list
from newsdial.slu.hvs.lexicon import Entry, Lexicon, Span, Words
from newsdial.slu.hvs.model import UNKNOWN_WORDS

# Roughly one over the number of a class's members that are in common use.
MEMBER = {"MAGAZINE": 0.03, "GENRE": 0.07, "NUMBER": 0.1, "ORDINAL": 0.15, "WHEN": 0.2, "POSITION": 0.3}
MEMBER |= {"DURATION": 0.1} | dict.fromkeys(ENTITIES, 0.004)
TODAYS = 0.15  # the news brings far more names than the ontology has, so each is less likely
LONGEST_TOPIC, LONGEST_OUTLET, LONGEST_NUMBER = 12, 5, 6
# P(word | open class), for a word that the phrasings have, one that they lack, and some special kinds.
COMMON, RARE = 2e-4, 0.7 / UNKNOWN_WORDS
JOINER, OUTER_FUNCTION_WORD, MASTHEAD = 5e-3, 1e-8, 2e-2
JOINERS = ("of", "and", "the", "in", "on", "for", "to", "at")
GOES_ON = 0.4  # the chance of one more word in an open value


class Values:
    def __init__(self, names: Mapping[str, Sequence[Name]], common: Collection[str]) -> None:
        self.function_words = word_list("function-words.txt")
        self._mastheads = word_list("outlet-words.txt")
        self._common = common
        self._listed = Lexicon(entry for kind, some in names.items() for entry in entries(some, MEMBER[kind]))
        self._today = self._plain_today = Lexicon(())

    def learn(self, names: Sequence[Name]) -> None:
        found = [entry for name in names for entry in entries([name], MEMBER[name.kind] * TODAYS)]
        found = [entry for entry in found if not self.function_words.issuperset(entry.form)]
        self._today = Lexicon(entry for entry in found if not self._is_plain(entry))
        self._plain_today = Lexicon(entry for entry in found if self._is_plain(entry))

    def _is_plain(self, entry: Entry) -> bool:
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
            inside *= GOES_ON * (JOINER if words[start] in JOINERS else self._chance(words[start], COMMON))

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
        return function_word if word in self.function_words else COMMON if word in self._common else RARE
