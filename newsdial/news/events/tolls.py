"""The figures of a running story that go on rising: its dead, its injured, its arrests."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise

from newsdial.language import word_table
from newsdial.news.search.terms import term, tokens

FATES = {word: fate for fate, forms in word_table("answers.fates").items() for word in (fate, *forms.split())}
_REACH = 5  # words between a figure and the fate that it counts
_CLAUSE_END = re.compile(r"[,;] |(?<=[a-z\d]{2})\. ")
_NOT_A_COUNT = re.compile(
    r"(?i)[$£€][\d.,]+|[\d,]*\d(?:\.\d+|%|st|nd|rd|th|[ -](?:per ?cent|(?:year|month|week|day|hour)s?\b))"
    r"|covid-19|\b(?:19|20)\d\d\b|\b(?:at|aged?) \d\d\b|, \d\d?,|\bnew \w+"
)


@lru_cache(maxsize=5000)
def tolls(text: str) -> dict[str, int]:
    """The highest figure for each fate."""
    return dict(sorted(toll for clause in _CLAUSE_END.split(_NOT_A_COUNT.sub(" ", text)) for toll in _counted(clause)))


def _counted(clause: str) -> Iterator[tuple[str, int]]:
    """A figure counts the nearest fate. One that follows "death toll" may be any way off."""
    said = [token.lower() for token in tokens(clause)]
    fates = [(at, FATES[word]) for at, word in enumerate(said) if word in FATES]
    for at, figure in enumerate(map(term, said) if fates else ()):
        distance, fate = min((abs(place - at - 0.1), fate) for place, fate in fates)
        is_counted = distance <= _REACH or (fate == "died" and ("death", "toll") in pairwise(said[:at]))
        if figure.isdecimal() and is_counted and len(figure) < 10:
            yield fate, int(figure)


def highest(texts: Iterable[str]) -> dict[str, int]:
    return dict(sorted(toll for text in texts for toll in tolls(text).items()))


def is_overtaken(text: str, latest: Mapping[str, int]) -> bool:
    return any(figure < latest.get(fate, 0) for fate, figure in tolls(text).items())
