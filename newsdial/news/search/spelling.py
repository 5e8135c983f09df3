"""Mends a misspelt word to one in the news, and leaves alone a word that is merely absent."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from newsdial.news.search import terms
from newsdial.news.search.story_index import StoryIndex
from newsdial.news.search.terms import term, tokens
from newsdial.text import words

_SHORTEST = 5  # letters; below this, one slip makes another word or name
_TWO_SLIPS = 9


def mended(index: StoryIndex, word: str) -> str | None:
    """For a word that no dictionary has. An absent word that is as near as the news's wins: "Nigerr" is Niger."""
    allowed = 0 if len(word) < _SHORTEST else 1 if len(word) < _TWO_SLIPS else 2
    near = [(_slips(word, other), other) for other in _neighbours(index, word)]
    slips, best = min(near, default=(allowed + 1, ""))
    if slips > allowed:
        return None
    distance = OSA.distance(word, _plain(best))
    rival = process.extractOne(word, terms.starting_with(word[0]), scorer=OSA.distance, score_cutoff=distance)
    return None if slips and rival and rival[1] < distance and term(rival[0]) != term(best) else best


def sound_alike(index: StoryIndex, word: str) -> str | None:
    """A name in the news that differs by one vowel, as Colombia does from Columbia."""
    alike = (other for other in _neighbours(index, word) if _vowelless(_plain(other)) == _vowelless(word))
    return next((other for other in alike if len(word) >= _SHORTEST and OSA.distance(word, _plain(other)) == 1), None)


def _neighbours(index: StoryIndex, word: str) -> list[str]:
    """Words of the news, as written there, that have the same first letter and a similar stem."""
    sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ?"
    stems = [stem for (stem,) in index.select(sql, word[0], chr(ord(word[0]) + 1))]
    cutoff = max(3, len(word) // 2)  # a slip in the ending keeps it from being stemmed
    near = process.extract(term(word), stems, scorer=OSA.distance, score_cutoff=cutoff, limit=8)
    return sorted({written for stem, _, _ in near for written in _as_written(index, stem)})


def _as_written(index: StoryIndex, stem: str) -> set[str]:
    sql = """SELECT s.title || ' ' || s.summary FROM story_terms JOIN stories s ON number = story_terms.rowid
             WHERE story_terms MATCH ? ORDER BY story_terms.rowid DESC LIMIT 3"""
    texts = " ".join(text for (text,) in index.select(sql, f'{{title summary}}: "{stem}"'))
    found = {token for token in tokens(texts) if term(token) == stem}
    return {token for token in found if token.islower() or token.lower() not in found}


def _slips(word: str, written: str) -> int:
    """Swapped neighbours in a short word, and letters that sound the same, come free."""
    other = _plain(written)
    distance = OSA.distance(word, other)
    if distance == 1 and len(word) == _SHORTEST - 1 and sorted(word) == sorted(other):
        return 0
    return min(distance, OSA.distance(_sounded(word), _sounded(other)) + (len(word) < _SHORTEST))


def _plain(written: str) -> str:
    return "".join(words(written))


def _sounded(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word.replace("y", "i").replace("ph", "f"))


def _vowelless(word: str) -> str:
    return re.sub("[aeiouy]", ".", word)
