"""What a front is given (a line, a scored list or a sound) as a recognition, within limits."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, AnyStr

from newsdial import models
from newsdial.asr.hypotheses import Recognition
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.text import printable

if TYPE_CHECKING:
    from newsdial.conversation.conversation import Conversation
    from newsdial.conversation.news_recogniser import NewsRecogniser
    from newsdial.sound import Sound

LONGEST_LINE = 1_000  # characters
LONGEST_NBEST = 100
_SCORED = re.compile(r"(.*\s)(\d?\.\d+)")


def lines[AnyStr: (bytes, str)](stream: IO[AnyStr], longest: int) -> Iterator[AnyStr]:
    """Lines as they arrive. One that is too long is cut just past the limit, and the rest is never held in memory."""
    while line := stream.readline(longest + 2):
        rest = line
        while rest and rest[-1:] not in ("\n", b"\n"):
            rest = stream.readline(1 << 16)
        yield line


def typed(text: str) -> Recognition:
    return replace(scored([(text, 1.0)]), is_typed=True)


def scored(alternatives: Sequence[tuple[str, float]]) -> Recognition:
    """Scores that sum to less than 1 leave doubt. Scores that sum to more are scaled down."""
    if not 1 <= len(alternatives) <= LONGEST_NBEST:
        raise Problem(phrase("input.nbest_length", limit=LONGEST_NBEST))
    if any(len(text.rstrip("\r\n")) > LONGEST_LINE for text, _ in alternatives):
        raise Problem(phrase("input.long_line", limit=LONGEST_LINE))
    if not all(0 <= score <= 1 for _, score in alternatives) or not any(score for _, score in alternatives):
        raise Problem(phrase("input.scores"))
    total = max(1.0, math.fsum(score for _, score in alternatives))
    return Recognition.of((printable(text), score / total) for text, score in alternatives if score)


def unsure(text: str) -> Recognition:
    """An N-best list as a person writes one: `read the third 0.6 | read the first 0.4`."""
    alternatives = []
    for part in text.split("|"):
        if not (match := _SCORED.fullmatch(part.strip())):
            raise Problem("End each alternative with its score, as in: read the third 0.6 | read the first 0.4")
        alternatives.append((match[1], float(match[2])))
    return scored(alternatives)


class SoundInput:
    """The recogniser, loaded only when the first sound comes."""

    def __init__(self, model: Path | None, home: Path | None) -> None:
        self._model, self._home = model, home

    def of_file(self, path: Path, conversation: Conversation) -> Recognition:
        from newsdial.asr.recogniser import LONGEST_UTTERANCE
        from newsdial.sound import Sound

        return self.of_sound(Sound.read(path, LONGEST_UTTERANCE), conversation)

    def of_sound(self, sound: Sound, conversation: Conversation) -> Recognition:
        conversation.catch_up()
        self._recogniser = self._recogniser.adapted(conversation.news.edition)
        return self._recogniser.recognise(sound, conversation.context)

    @cached_property
    def _recogniser(self) -> NewsRecogniser:
        from newsdial.conversation.news_recogniser import NewsRecogniser

        return NewsRecogniser.load(models.recogniser(self._model), self._home)
