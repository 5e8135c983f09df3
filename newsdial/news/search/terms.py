"""Text as the index holds it, and a dictionary that keeps letter case and so tells common words from names."""

import gzip
import re
from functools import cache, lru_cache

from Stemmer import Stemmer

from newsdial.language import ONTOLOGY, word_list, word_set
from newsdial.text import words

_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,}|\b[A-Z]\.[A-Z]\b")
_TOKEN = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*|\d+(?:,\d{3})*")
_POSSESSIVE = re.compile(r"['’][sS]$")
_NUMBER_WORDS = word_list("search.numbers")
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS)}
_ACRONYM_MARK = "_"


def is_common(word: str) -> bool:
    return word.lower() in _dictionary()


def is_proper(word: str) -> bool:
    return word.capitalize() in _dictionary()


def is_word(word: str) -> bool:
    return is_common(word) or is_proper(word) or word.upper() in _dictionary()


@cache
def starting_with(letter: str) -> tuple[str, ...]:
    return tuple(entry.lower() for entry in _dictionary() if entry.startswith((letter, letter.upper())))


@cache
def _dictionary() -> frozenset[str]:
    return frozenset(gzip.decompress((ONTOLOGY / "dictionary.txt.gz").read_bytes()).decode().split())


_UNSTEMMED = word_set("search.unstemmed")
FUNCTION_WORDS = word_set("search.stop_words")


def undotted(text: str) -> str:
    """Writes "U.S." as "US"."""
    return _DOTTED.sub(lambda match: match[0].replace(".", ""), text)


def is_title_case(text: str) -> bool:
    long = [
        word for word in _TOKEN.findall(text) if len(word) > 2 and word.isalpha() and word.lower() not in FUNCTION_WORDS
    ]
    return sum(word[0].islower() for word in long) <= len(long) // 8


def tokens(text: str) -> list[str]:
    """Words and numbers in their own letter case, without possessive endings."""
    found = _TOKEN.findall(undotted(text))
    return [token if token.isalpha() else _POSSESSIVE.sub("", token).replace(",", "") for token in found]


def terms(text: str) -> tuple[str, ...]:
    shouted = text.isupper() and text.count(" ") > 3
    return tuple(map(term, tokens(text.lower() if shouted else text)))


@lru_cache(maxsize=50_000)
def term(token: str) -> str:
    word = "".join(words(token)).replace("'", "")
    if token.isupper() and is_common(word):
        return word + _ACRONYM_MARK
    if word in _UNSTEMMED:
        return word
    if not is_word(word):
        word = re.sub("[iy]y$", "y", word)  # outlets differ over Zelensky, Zelenskyy and Zelenskiy
    return _DIGITS.get(word) or str(Stemmer("english", 0).stemWord(word))  # one stemmer cannot serve two threads


FUNCTION_TERMS = frozenset(Stemmer("english").stemWords([word.replace("'", "") for word in FUNCTION_WORDS]))


@lru_cache(maxsize=5000)
def content_terms(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - FUNCTION_TERMS


def proper_terms(text: str) -> frozenset[str]:
    """Those of capitalised words that are no common words."""
    return frozenset(term(token) for token in tokens(text) if token[0].isupper() and not is_common(token))


def figures(text: str) -> frozenset[str]:
    return frozenset(found for found in content_terms(text) if found.isdigit())


def share_of(part: str, text: str) -> float:
    """How much of the first the second says too."""
    wanted = _openings(part)
    return len(wanted & _openings(text)) / max(len(wanted), 1)


@lru_cache(maxsize=2000)
def _openings(text: str) -> frozenset[str]:
    """The first letters of its terms, so that "Belarus" meets "Belarusian"."""
    return frozenset(found[:5] for found in content_terms(text))
