"""Acronyms, initials and shouting.

Letters are joined by stops, with none after the last: "F.A.A". With spaces or hyphens eSpeak, which also gives Piper
its phonemes, reads "A" as the article, and at a last stop it ends the sentence. Before an ending the last stop
is a hyphen, since "E.V's" is read with a "dot".
"""

import re

from newsdial.language import word_set
from newsdial.tts.normalisation.rules import Match, in_turn

_SHORT_WORDS = word_set("normalisation.short_words")
_WORDS_WHEN_SHOUTED = word_set("normalisation.words_when_shouted")
_SPELLED_BY_EVERY_VOICE = word_set("normalisation.spelled_by_every_voice")
_ONSET = "(?:[BCFGPS]L|[BCDFGKPTW]R|[CPSTWK]H|S[CKMNPTWQ]|S[CPT]R|SPL|[CST]HR|SCH|[DT]W|KN|MC[A-Z]|[^AEIOU])"
_CODA = "(?:[LNR]?[CDKPT]|[LR][BFGLMN]|[CNR]?[CGPST]H|TCH|GHT|NG|M[BNP]|[CFPSX]T|S[KMP]|W[DLN]|FF|SS|ZZ|[^AEIOUJQ])S?"
_SAYABLE = re.compile(rf"(?:{_ONSET}?[AEIOUY]{{1,3}}(?:{_CODA})?)+")
_LONGEST_SPELLED = 5
_OPENS_SENTENCE = r"(?:The|It|Its|He|She|They|We|But|That|This|Then|There|Here|What|Now)\b"
_TAKES_A_LETTER = "(?i:plan|vitamin|group|class|type|hepatitis|serie|series|grade|category|an|Q and|M and)"
_VOWEL = re.compile("[AEIOUY]")
_CAPITALS = re.compile(r"\b[A-Z]{2,}(?=s?\b)")


def _is_word(capitals: str) -> bool:
    if len(capitals) <= 3:
        return capitals in _SHORT_WORDS
    return len(capitals) > _LONGEST_SPELLED or bool(_SAYABLE.fullmatch(capitals))


def _neighbours(match: Match) -> list[str]:
    """The words on either side, if they are in capitals."""
    before = match.string[max(0, match.start() - 20) : match.start()].split()[-1:]
    after = match.string[match.end() : match.end() + 20].split()[:1]
    return _CAPITALS.findall(" ".join(before + after))


def _is_shouted(match: Match) -> bool:
    return any(map(_is_word, _neighbours(match)))


def _acronym(match: Match) -> str:
    capitals, ending = match[1], match[2] or ""
    if capitals in _WORDS_WHEN_SHOUTED and _is_shouted(match):
        return match[0].lower()
    if _is_word(capitals):  # eSpeak spells some short words in capitals, and drops the ending of "NATO's"
        return capitals.title() + ending if ending or len(capitals) <= 3 else capitals
    is_safe = capitals in _SPELLED_BY_EVERY_VOICE or not _VOWEL.search(capitals)
    if is_safe and not (ending and _neighbours(match)):  # it drops that of "the BBC's CEO" too
        return match[0]
    return ".".join(capitals) + ("'s" if ending else "")


worded = in_turn(
    (
        r"\b([A-Z]{1,3})(?:&|(?<=\b[A-Z]) & (?=[A-Z]\b))([A-Z]{1,3})\b",
        lambda m: f"{'.'.join(m[1])}-and-{'.'.join(m[2])}",
    ),
    (r"(?<=\()[A-Z]{2}(?=\))", lambda m: ".".join(m[0])),
    (r"(?<=(?<![\w.])[A-Z]\.) (?=[A-Z]\.)", ""),
    (r"(?<![\w.])A\. (?=[A-Z])", "A-"),
    (rf"(?<=\b[A-Z])\.(?=[\"')]?[ ,;:/-])(?! {_OPENS_SENTENCE})", ""),
    (r"\b[A-Z]{1,15}'(?:T|S|RE|VE|LL)\b", lambda m: m[0].lower() if _is_shouted(m) else m[0].replace("'S", "'s")),
    (r"(?<=[a-z])(?=[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " "),
    (r"\b([A-Z]{2,}+)('?s)?\b(?!'[A-Z])", _acronym),
    (r"(?<=\b[A-Z])\.([A-Z])(?:\.?'|\.)s\b", r"-\1's"),
    (rf"(\b{_TAKES_A_LETTER} |(?<=\w)-)A (?=\w)", r"\1A-"),  # joined to the next word, it is not taken for the article
)
