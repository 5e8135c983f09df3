"""Where sentences end."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from newsdial.language import word_list

LONGEST_SENTENCE = 1000  # characters
# sentencex keeps a quotation whole, however long. A listener moves through one by sentence, so it sees no quotes.
# Nor can it take half of a surrogate pair.
_HIDDEN = re.compile(r"[\"“”«»\ud800-\udfff]|(?<!\w)['‘’]|['‘’](?!\w)")
# It also takes "May.", "no.", "me." and "LA." for short forms, so it does not see such words either.
_WHOLE_WORD = re.compile(r"(?<![\w.])(?:[a-z]{2,5}|[A-Z]{2,3}|May|No)(?=\. )")
_REST_OF_WORD = re.compile(r"\S*")
_JOINT = "|".join(word_list("prose.joints"))
_LOOK = 24  # characters on each side of a stop that decide whether it is a false one
_FALSE_STOP = re.compile(
    r"""[ap]\.m\.\|(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,3}T\b|Eastern|Central|Pacific|\()
      | \b(?:Mr|Mrs|Ms|Dr|Prof|Gov|Sen|Sens|Rep|Reps|Gen|Lt|Col|Maj|Capt|Sgt|Adm|Rev|Det|Supt|Insp|Mt|Ft|vs?)\.\|
      | \b(?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[Nn]os?|[Vv]ol|approx|pp|fig)\.\|\d
      | \|[\"“‘'(]?[a-z]++(?![A-Z])""",
    re.VERBOSE,
)


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, as written. The end of a line ends one too."""
    paragraphs = (" ".join(line.split()) for line in text.splitlines())
    return [
        sentence
        for paragraph in paragraphs
        for start, end in pairwise(sorted({0, *_ends(paragraph), len(paragraph)}))
        for sentence in in_pieces(paragraph[start:end], LONGEST_SENTENCE)
    ]


def in_pieces(text: str, longest: int) -> list[str]:
    """Cuts text that is too long: after a clause if it can, or else between phrases, or else between words."""
    fits, most = f".{{1,{longest}}}", f".{{{longest // 4},{longest - 1}}}"
    choices = (f"{fits}$", f"{most}[,;:.?!](?= )", f"{most}(?= (?:{_JOINT}) .{{20}})", f"{fits}(?= )", fits)
    return re.findall(rf"(?=\S)(?:{'|'.join(choices)})", text.strip())


def _ends(paragraph: str) -> Iterator[int]:
    end = 0
    masked = _WHOLE_WORD.sub(lambda word: word[0][0] + "z" * (len(word[0]) - 1), _HIDDEN.sub(" ", paragraph))
    for found in sentencex.get_sentence_boundaries("en", masked):
        stop = found["start_index"] + len(found["text"].rstrip())
        if stop > end and (rest := _REST_OF_WORD.match(paragraph, stop)):
            end = rest.end()
            if not _FALSE_STOP.search(f"{paragraph[max(0, end - _LOOK) : end]}|{paragraph[end + 1 : end + _LOOK]}"):
                yield end
