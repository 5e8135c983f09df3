"""Where sentences end."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

# sentencex keeps a quotation whole, however long. A listener moves through one by sentence, so it sees no quotes.
_QUOTE = re.compile(r"[\"“”«»]|(?<!\w)['‘’]|['‘’](?!\w)")
_REST_OF_WORD = re.compile(r"\S*")
_LOOK = 24  # characters on each side of a stop that decide whether it is a false one
_FALSE_STOP = re.compile(
    r"""[ap]\.m\.\|(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,3}T\b|Eastern|Central|Pacific|\()
      | \b(?:Mr|Mrs|Ms|Dr|Prof|Gov|Sen|Sens|Rep|Reps|Gen|Lt|Col|Maj|Capt|Sgt|Adm|Rev|Det|Supt|Insp|Mt|Ft|vs?)\.\|
      | \b(?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Nos?|Vol|approx)\.\|\d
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
        if (sentence := paragraph[start:end].strip())
    ]


def _ends(paragraph: str) -> Iterator[int]:
    end = 0
    for found in sentencex.get_sentence_boundaries("en", _QUOTE.sub(" ", paragraph).encode(errors="replace").decode()):
        stop = found["start_index"] + len(found["text"].rstrip())
        if stop > end and (rest := _REST_OF_WORD.match(paragraph, stop)):
            end = rest.end()
            if not _FALSE_STOP.search(f"{paragraph[max(0, end - _LOOK) : end]}|{paragraph[end + 1 : end + _LOOK]}"):
                yield end
