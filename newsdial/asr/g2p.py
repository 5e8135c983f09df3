"""Grapheme to phoneme (G2P): the CMU dictionary, then a letter-to-sound model, both as gruut packages them."""

import re
import sqlite3
from base64 import b64decode, b64encode
from contextlib import closing
from functools import cache, lru_cache
from threading import Lock
from typing import Any

import gruut_lang_en
import pycrfsuite
from num2words import num2words

from newsdial.text import words

# A sound is a string with one character for each phoneme.
_SIMPLER = {"ˈ": "", "ˌ": "", "d͡ʒ": "J", "t͡ʃ": "C", "oʊ": "O", "eɪ": "A", "aɪ": "I", "aʊ": "W", "ɔɪ": "Y", "ʌ": "ə"}
_SIMPLER |= {" ": "", "|": "", "_": ""}
VOWELS = "iɪAɛæəɚɑɔOʊuIWY"

# Each phoneme is written out as three features, so that a plain edit distance counts the features that differ.
_MANNERS = {"S": "pbtdkɡ", "F": "fvθðszʃʒhCJ", "N": "mnŋ", "L": "lɹwj", "V": VOWELS}
_PLACES = {
    "l": "pbmfvw",
    "t": "tdnszlθð",
    "p": "ʃʒCJ",
    "k": "kɡŋh",
    "r": "ɹɚ",
    "f": "iɪAɛj",
    "c": "əæɑIW",
    "b": "ɔOʊuY",
}
_QUALITIES = {
    "-": "ptkfθsʃhC",
    "+": "bdɡvðzʒJmnŋlɹ",
    "1": "iujw",
    "2": "ɪʊəɚ",
    "3": "AOY",
    "4": "ɛæ",
    "5": "ɑɔ",
    "6": "IW",
}
_FEATURES = {
    ord(phoneme): "".join(
        next(feature for feature, members in table.items() if phoneme in members)
        for table in (_MANNERS, _PLACES, _QUALITIES)
    )
    for phoneme in "".join(_MANNERS.values())
}

# How English speakers read a name that was romanised letter by letter: every vowel sounds, as in Italian.
_FOREIGN = {
    "sch": "ʃ",
    "sh": "ʃ",
    "ch": "C",
    "zh": "ʒ",
    "kh": "k",
    "gh": "ɡ",
    "jh": "J",
    "ph": "f",
    "th": "t",
    "dh": "d",
    "bh": "b",
}
_FOREIGN |= {
    "ce": "sɛ",
    "ci": "si",
    "ai": "I",
    "ei": "A",
    "au": "W",
    "ou": "u",
    "oo": "u",
    "ee": "i",
    "ya": "jɑ",
    "yo": "jO",
    "yu": "ju",
    "ye": "jɛ",
}
_FOREIGN |= {
    "a": "ɑ",
    "e": "ɛ",
    "o": "O",
    "y": "i",
    "c": "k",
    "q": "k",
    "g": "ɡ",
    "j": "J",
    "r": "ɹ",
    "x": "ks",
    "'": "",
}
_FOREIGN_LETTERS = re.compile("|".join(_FOREIGN))
_TAGGING = Lock()  # a tagger holds the word that it is working on


def features(sound: str) -> str:
    return sound.translate(_FEATURES)


@lru_cache(maxsize=50_000)
def sounds_of(word: str) -> tuple[str, ...]:
    """The ways in which a word may be said, likeliest first. Spelling leaves a foreign name open to several."""
    if word in dictionary():
        return (dictionary()[word],)
    if (parts := _plain_parts(word)) != [word]:
        return ("".join(sounds_of(part)[0] for part in parts),)
    if not set(word) & set("aeiouy"):
        return (letter_sounds(word),)
    return tuple(dict.fromkeys(filter(None, (_as_compound(word), _as_english(word), _as_foreign(word))))) or ("",)


def letter_sounds(word: str) -> str:
    return "".join("A" if letter == "a" else dictionary().get(letter, "") for letter in word)


def _plain_parts(word: str) -> list[str]:
    """Runs of letters, with the figures between them in words: "g7" is "g", "seven"."""
    runs = re.findall(r"[0-9]{1,12}|[a-z']+", word)
    return [part for run in runs for part in (_number_words(run) if run.isdecimal() else [run])]


def _number_words(digits: str) -> tuple[str, ...]:
    return words(num2words(int(digits), to="year" if len(digits) == 4 else "cardinal"))


@cache
def dictionary() -> dict[str, str]:
    """The first pronunciation of each word."""
    address = (gruut_lang_en.get_lang_dir() / "lexicon.db").as_uri() + "?immutable=1"
    query = "SELECT group_concat(word, ';'), group_concat(phonemes, ';') FROM word_phonemes WHERE pron_order = 0"
    with closing(sqlite3.connect(address, uri=True)) as lexicon:
        spellings, sounds = lexicon.execute(query).fetchone()
    return dict(zip(spellings.split(";"), _simplified(sounds).split(";"), strict=True))


def _simplified(phonemes: str) -> str:
    for symbol, simpler in _SIMPLER.items():
        phonemes = phonemes.replace(symbol, simpler)
    return phonemes


def _as_compound(word: str) -> str:
    halves = ((dictionary().get(word[:cut]), dictionary().get(word[cut:])) for cut in range(3, len(word) - 3))
    return next((first + second for first, second in halves if first and second), "")


def _as_foreign(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", _FOREIGN_LETTERS.sub(lambda letters: _FOREIGN[letters[0]], word))


def _as_english(word: str) -> str:
    letters = [b64encode(letter.encode()).decode() for letter in word]
    with _TAGGING:
        labels = _tagger()[0].tag([_surroundings(letters, index) for index in range(len(letters))])
    return _simplified(" ".join(b64decode(label).decode() for label in labels))


def _surroundings(letters: list[str], index: int) -> list[str]:
    """The evidence that the model was trained on: a letter, the three on each side, and the ends of the word."""
    near = [f"grapheme{n - index:+}:{letters[n]}" for n in range(max(index - 3, 0), min(index + 4, len(letters)))]
    ends = ["begin"] * (index == 0) + ["end"] * (index == len(letters) - 1)
    return ["bias", f"grapheme:{letters[index]}", *near, *ends]


@cache
def _tagger() -> tuple[Any, bytes]:
    """The model is returned too, because the tagger reads it in place."""
    model = (gruut_lang_en.get_lang_dir() / "g2p" / "model.crf").read_bytes()
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(model)
    return tagger, model
