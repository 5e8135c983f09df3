"""What the state of the dialogue adds to the words: the titles on offer, and the question just asked."""

from collections.abc import Collection
from functools import lru_cache

from newsdial.language import word_list, word_set, word_table
from newsdial.slu.acts import Act, ActType, Slot
from newsdial.text import Words
from newsdial.text import words as words_of

_NUMBER_SOUNDS = word_table("speech.number_sounds")
_NUMBERS = word_set("speech.numbers")
_AROUND_A_NUMBER = word_set("speech.around_a_number")
_LETTERS = {name.lower(): name[0].lower() for name in word_list("speech.alphabet")} | word_table("speech.letter_names")
QUOTED = 3  # so many words of a title in a row are no accident


def spelt(words: Words) -> Act | None:
    """Letters, by name or in the phonetic alphabet, as a request for the word that they make."""
    said = " ".join(words).replace("x ray", "x").replace("double you", "w").split()
    letters = [_LETTERS.get(word, word) for word in said]
    letters = [
        after if letter == "double" else letter for letter, after in zip(letters, [*letters[1:], ""], strict=False)
    ]
    word = "".join(letter for letter in letters if len(letter) == 1)
    if len(word) < 2 or len(word) < 0.7 * len(letters):
        return None
    return Act(ActType.LISTNEWS, (Slot("topic", word, word),))


def as_number(words: Words) -> Words:
    """After a list, "two", "too" or "number for" picks a story, whatever such a word may mean elsewhere."""
    meant = tuple(_NUMBER_SOUNDS.get(word, word) for word in words)
    rest = [word for word in meant if word not in _AROUND_A_NUMBER]
    if len(rest) != 1:
        return words
    return ("number", *rest) if rest[0] in _NUMBERS and "the" not in words else meant


def join_quotation(words: Words, titles: tuple[str, ...], idle: Collection[str]) -> Words:
    """Makes one unknown word of the longest run from a title, which might else be taken for a question or a command."""
    runs = _runs(titles)
    for length in range(len(words), QUOTED - 1, -1):
        for start in range(len(words) - length + 1):
            run = words[start : start + length]
            if run in runs and _is_telling(run, idle, whole=run == words):
                return (*words[:start], " ".join(run), *words[start + length :])
    return words


def _is_telling(run: Words, idle: Collection[str], whole: bool) -> bool:
    """A short run must begin and end with a word of substance, lest it take the "about" or "the" of the request."""
    substance = sum(word not in idle for word in run)
    return substance > QUOTED or (substance > 1 and (whole or (run[0] not in idle and run[-1] not in idle)))


@lru_cache(1)
def _runs(titles: tuple[str, ...]) -> set[Words]:
    return {t[i:j] for t in map(words_of, titles) for i in range(len(t)) for j in range(i + QUOTED, len(t) + 1)}


def is_from_title(words: Words, titles: tuple[str, ...], idle: Collection[str]) -> bool:
    """Whether one title has all the words of substance."""
    substance = {_stem(word) for piece in words for word in piece.split() if word not in idle}
    return bool(substance) and any(substance <= stems for stems in _stems(titles))


@lru_cache(1)
def _stems(titles: tuple[str, ...]) -> list[set[str]]:
    return [set(map(_stem, words_of(title))) for title in titles]


def _stem(word: str) -> str:
    return word.removesuffix("s").removesuffix("'")
