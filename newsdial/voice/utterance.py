"""A stretch of speech as it is being heard. It is kept in memory, and only until the next has been understood."""

from collections.abc import Callable, Sequence

from newsdial.asr.hypotheses import Recognition
from newsdial.asr.recogniser import Stream
from newsdial.audio.echo_detection import LATEST_ECHO, echo_match
from newsdial.audio.frames import FRAME_SECONDS, Frame, audible, decibels, joined
from newsdial.dialogue.addressee import AcousticCues
from newsdial.sound import Samples
from newsdial.voice.events import Listen

_LEAD_IN = 20  # frames before the detector noticed, which hold the start of the first word
_ECHO_FRAMES = round(LATEST_ECHO / FRAME_SECONDS)
_COMPARED = 100  # frames; two seconds are enough to know an echo by
HISTORY = _LEAD_IN + _ECHO_FRAMES


class Utterance:
    """Its frames are recognised as they come. After `recognise`, more speech starts that again from the beginning."""

    def __init__(self, history: Sequence[Frame], begin: Callable[[], Stream]) -> None:
        self._frames = list(history)
        # The end of the last request is no part of this one, however soon it follows.
        after_voices = [number + 1 for number, frame in enumerate(history[:-1]) if frame.voice]
        self._start = max(len(history) - _LEAD_IN, 0, *after_voices)
        self._begin = begin
        self._stream: Stream | None = None
        self._recognise_afresh()

    @property
    def samples(self) -> Samples:
        return joined(frame.cleaned for frame in self._frames[self._start :])

    @property
    def seconds(self) -> float:
        """From the first sound of the voice to the last."""
        return len(self._voiced()) * FRAME_SECONDS

    def cues(self, how: Listen) -> AcousticCues:
        echo, below_echo = self._echo_score(), self._decibels_below_echo()
        return AcousticCues(self.seconds, echo, below_echo, how.barges_in, how.trails, how.follows_reply)

    def add(self, frame: Frame) -> None:
        self._frames.append(frame)
        if self._stream:
            self._stream.feed(frame.cleaned)
        elif frame.voice:
            self._recognise_afresh()

    def recognise(self) -> Recognition:
        stream = self._stream or self._recognise_afresh()
        self._stream = None  # Vosk cannot go on from here
        return stream.finish()

    def _echo_score(self) -> float:
        voiced = self._voiced()
        start, end = max(voiced.start - 5, 0), min(voiced.stop + 3, voiced.start + _COMPARED)
        played = joined(frame.reference for frame in self._frames[max(start - _ECHO_FRAMES, 0) : end])
        heard = joined(frame.cleaned for frame in self._frames[start:end])
        return echo_match(heard, played).score if audible(played) else -1.0

    def _decibels_below_echo(self) -> float:
        """How much fainter its loudest moment was than the microphone's, while newsdial spoke just before."""
        echoes = [decibels(frame.microphone) for frame in self._frames if audible(frame.reference)]
        return max(echoes) - max(decibels(self._frames[n].cleaned) for n in self._voiced()) if echoes else 0.0

    def _voiced(self) -> range:
        voiced = [number for number, frame in enumerate(self._frames) if frame.voice and number >= self._start]
        return range(voiced[0], voiced[-1] + 1)

    def _recognise_afresh(self) -> Stream:
        self._stream = self._begin()
        self._stream.feed(self.samples)
        return self._stream
