"""A rule is a pattern and what to say for it.

Every repeat in a pattern is bounded, or cannot be entered in the middle, so that time is linear in the text.
"""

import re
from collections.abc import Callable, Iterable

Match = re.Match[str]
Saying = str | Callable[[Match], str]


def in_turn(*rules: tuple[str, Saying]) -> Callable[[str], str]:
    compiled = [(re.compile(pattern), saying) for pattern, saying in rules]

    def apply(text: str) -> str:
        for pattern, saying in compiled:
            text = pattern.sub(saying, text)
        return text

    return apply


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


def table(text: str) -> dict[str, str]:
    """Reads `km kilometre, sq_ft square foot`: a key, with underscores for its spaces, and then its words."""
    entries = (entry.split(maxsplit=1) for entry in text.split(","))
    return {key.replace("_", " "): words for key, words in entries}
