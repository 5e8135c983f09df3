"""What the rest of newsdial needs of a speech recogniser."""

from collections.abc import Sequence
from typing import Protocol, Self

from newsdial.asr.biasing import BiasLists, TurnBias
from newsdial.asr.hypotheses import Recognition
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.sound import SPEECH_RATE, Samples, Sound

LONGEST_UTTERANCE = 30.0  # seconds


class Stream(Protocol):
    """One utterance on its way through a recogniser."""

    def feed(self, samples: Samples) -> None:
        """Takes samples at SPEECH_RATE, and never waits. What comes after the longest utterance is not heard."""

    def finish(self) -> Recognition:
        """Waits for the hypotheses. The stream cannot go on after this."""


class Recogniser(Protocol):
    """Hears one stream at a time: opening another abandons the last, also for recognisers that `biased` gave."""

    def biased(self, lists: BiasLists) -> Self:
        """A recogniser that expects these words. This may be slow, and leaves `self` working meanwhile."""

    def listen(self, turn: TurnBias) -> Stream:
        """A stream for any speech."""

    def spot(self, phrases: Sequence[str]) -> Stream:
        """Keyword spotting, cheap enough to run all day. Only the phrases need come out right, and as written."""


def recognise(recogniser: Recogniser, sound: Sound, turn: TurnBias) -> Recognition:
    if sound.seconds > LONGEST_UTTERANCE:
        raise Problem(phrase("input.long_speech", limit=LONGEST_UTTERANCE))
    stream = recogniser.listen(turn)
    stream.feed(sound.at(SPEECH_RATE))
    return stream.finish()
