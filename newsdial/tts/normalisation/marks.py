"""Addresses, symbols, emoji and punctuation."""

import re
import unicodedata

from newsdial.language import word_table
from newsdial.text import printable
from newsdial.tts.normalisation.rules import Match, in_turn

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‘’‛′ʼ`´", "'")
    | dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‐‑‒−", "-")
    | dict.fromkeys("™®©℠\ufe0f\u20e3", "")
    | {"º": "°", "―": "—"}
    | {fraction: f" {unicodedata.normalize('NFKC', fraction).replace('⁄', '/')}" for fraction in "½⅓⅔¼¾⅕⅛⅜⅝⅞"}
)
_SYMBOLS = word_table("normalisation.symbols")
_DOMAIN = r"(?:com|org|net|gov|edu|io|co|uk|ai|tv|info|news|app|dev|ca|au|de|fr|eu|ly|me|ac|int|nhs)"
_HOST = rf"(?:[\w-]{{1,63}}+\.){{1,5}}{_DOMAIN}\b"
_REST = r"(?:\S*[^\s.,;:!?)\"'])?"
_UNSAID = re.compile(r"[^\w .,;:!?'-]|[\d_]")


def plain(text: str) -> str:
    """One form for each of the many ways to write a quote, a dash or a digit."""
    text = printable(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_LOOK_ALIKES))
        text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)
        text = re.sub(r"(?<=\w)–(?=[\w$£€])", "-", text)
    return " ".join(text.split())


def _dotted(match: Match) -> str:
    return match[0].replace(".uk", ".UK").replace(".ai", ".AI").replace(".", " dot ")


def _tag(match: Match) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", match[2])
    return f"hashtag {words}" if match[1] == "#" else words


without_addresses = in_turn(
    (rf"(?i)\b(?:https?://|www\.){_REST}|(?<![\w.-]){_HOST}/{_REST}", "a web address"),
    (rf"(?<![\w.-]){_HOST}", _dotted),
    (r"(?<![\w.])[\w.]{1,64}+(?=@\w)", _dotted),
    (r"(?<![\w&])([#@])([A-Za-z]\w*)", _tag),
    (r"~ ?(?=[\d$£€])", "about "),
    (r"(?<![^ (])([<>]) ?(?=[\d$£€])", lambda m: "less than " if m[1] == "<" else "more than "),
)


def _only_words(text: str) -> str:
    text = _UNSAID.sub(" ", text)
    if text.isascii():
        return text
    return "".join(" " if not (character.isascii() or character.isalpha()) else character for character in text)


def _strongest(match: Match) -> str:
    """One mark for a run of them."""
    mark = next((mark for mark in "?!.:;" if mark in match[0]), ",")
    return f"{mark} " if match[0].endswith(" ") else mark


_symbols = in_turn(
    (f"[{''.join(_SYMBOLS)}]", lambda m: f" {_SYMBOLS[m[0]]} "),
    (r"\[(?:\.\.\.|\?)\]|(?<=\w)\((?=\w{1,3}\))|\"(?=[.,;:!?])|\)$", ""),
    (r"\.\.\.(?= ?[a-z])|[—–|•·(){}]|(?<!\S)-++(?!\S)|--", ", "),
    (r"(?<!\w)'|'(?!\w)", ""),
)
_punctuation = in_turn(
    (r"(?<!\w)-|-(?!\w)", " "),
    (r" {2,}", " "),
    (r" ?[.,;:!?][ .,;:!?]*", _strongest),
)


def worded(text: str) -> str:
    """Brackets of every kind go, so that SSML and the engines' own codes are only ever words."""
    return _punctuation(_only_words(_symbols(text))).lstrip(" .,;:!?").rstrip()
