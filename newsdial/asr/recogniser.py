"""One Vosk decoder on a thread of its own, so that two can hear the same speech at once and no caller waits."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import vosk
from numpy.typing import NDArray

from newsdial.asr.hypotheses import Word
from newsdial.asr.model import Model
from newsdial.sound import SPEECH_RATE, Samples

UNKNOWN = "[unk]"
_ALTERNATIVES = 20
_LEVEL, _MOST_GAIN = 0.6, 12
_LIFETIME = 300  # seconds of speech; Kaldi composes its graph as it goes, and only a new decoder frees that


@dataclass(frozen=True)
class Alternative:
    words: tuple[Word, ...]
    score: float  # the log of the acoustic and language models' joint likelihood

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)


class _Leveller:
    """The acoustic model hears a quiet microphone badly, so the loudest sound so far is brought to one level."""

    def __init__(self) -> None:
        self._peak = _LEVEL / _MOST_GAIN
        self._chance = np.random.default_rng(0)

    def pcm(self, samples: Samples) -> NDArray[np.int16]:
        samples = np.clip(np.nan_to_num(samples), -1, 1)
        self._peak = max(self._peak, float(np.abs(samples).max(initial=0)))
        dither = self._chance.integers(-1, 2, len(samples))  # digital silence has no logarithm
        return (samples * (32767 * _LEVEL / self._peak) + dither).astype(np.int16)


class Recogniser:
    """Hears one utterance at a time: `begin` drops whatever came before."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._thread = ThreadPoolExecutor(1, "recogniser")
        self._feeding: list[Future[None]] = []
        self._leveller = _Leveller()
        self._decoder: Any = None
        self._grammar: Sequence[str] = ()
        self._began = self._heard = 0.0  # Vosk's clock runs on from one utterance to the next

    def begin(self, grammar: Callable[[], Sequence[str]] = tuple) -> None:
        """With no sentences for a grammar, the model's own vocabulary and language model are used."""
        for pending in self._feeding:
            pending.cancel()
        self._leveller = _Leveller()
        self._feeding = [self._thread.submit(lambda: self._begin(grammar()))]

    def warm(self) -> None:
        """Kaldi sets up its graph on the first sound, which had better not be the listener's."""
        self.begin()
        self.feed(np.zeros(SPEECH_RATE // 2, np.float32))

    def feed(self, samples: Samples) -> None:
        pcm = self._leveller.pcm(samples)
        self._feeding.append(self._thread.submit(self._feed, pcm.tobytes(), len(pcm) / SPEECH_RATE))

    def guess(self) -> Future[tuple[str, ...]]:
        return self._thread.submit(lambda: tuple(json.loads(self._decoder.PartialResult()).get("partial", "").split()))

    def finish(self) -> Future[tuple[Alternative, ...]]:
        return self._thread.submit(self._finish, tuple(self._feeding))

    def _begin(self, grammar: Sequence[str]) -> None:
        if self._decoder is None or grammar != self._grammar or self._heard > _LIFETIME:
            sentences = [json.dumps(grammar, ensure_ascii=False)] if grammar else []
            self._decoder = vosk.KaldiRecognizer(self._model.vosk, SPEECH_RATE, *sentences)
            self._decoder.SetMaxAlternatives(_ALTERNATIVES)
            self._decoder.SetWords(True)
            self._grammar, self._heard = grammar, 0.0
        self._decoder.FinalResult()  # Reset() would let the end of an unfinished utterance into the next
        self._began = self._heard

    def _feed(self, pcm: bytes, seconds: float) -> None:
        self._decoder.AcceptWaveform(pcm)
        self._heard += seconds

    def _finish(self, feeding: Sequence[Future[None]]) -> tuple[Alternative, ...]:
        for step in feeding:
            step.result()  # a fault on the way must not pass for silence
        found = json.loads(self._decoder.FinalResult()).get("alternatives", ())
        return tuple(Alternative(self._words(entry), entry["confidence"]) for entry in found)

    def _words(self, entry: dict[str, Any]) -> tuple[Word, ...]:
        timed = entry.get("result", ())
        return tuple(Word(word["word"], word["start"] - self._began, word["end"] - self._began) for word in timed)
