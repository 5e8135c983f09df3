"""Vosk itself: its model, and a Kaldi decoder that runs on a thread of its own."""

import ctypes
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import vosk
from numpy.typing import NDArray

from newsdial.asr.hypotheses import ScoredPath, Word
from newsdial.asr.vosk.ngram_fst import NgramFst, is_readable
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.sound import SPEECH_RATE, Samples

# Added to the end of the model's own settings, as the last value given is the one used.
_OVERRIDES = {
    "model.conf": b"\n--lattice-beam=6\n",  # models ship with 2, which leaves two or three alternatives
    "mfcc.conf": b"\n--dither=0\n",  # the recogniser adds its own, so that the same sound always scores the same
}

_ALTERNATIVES = 20
# Set by hand; benchmarks.understanding shows the effect.
_LEVEL, _MOST_GAIN = 0.6, 12
_LIFETIME = 300  # seconds of speech; Kaldi composes its graph as it goes, and only a new decoder frees that


class VoskModel:
    """A model loaded with a wider lattice than it asks for. Its folder is never changed."""

    def __init__(self, folder: Path) -> None:
        if not ((folder / "am" / "final.mdl").is_file() and (folder / "conf" / "model.conf").is_file()):
            raise Problem(phrase("vosk.not_a_model", folder=folder))
        self.vosk = _load(folder)
        self.english = _english(folder / "graph")  # None if it takes no runtime grammar


def _english(graph: Path) -> NgramFst | None:
    """The large models come with their language model composed into one fixed graph."""
    return NgramFst(graph / "Gr.fst") if is_readable(graph / "Gr.fst") and not (graph / "HCLG.fst").exists() else None


def _load(folder: Path) -> Any:
    """Only conf/model.conf sets the beam, so Vosk reads a passing twin of the folder, which stays untouched."""
    vosk.SetLogLevel(-2)
    try:
        with tempfile.TemporaryDirectory(prefix="newsdial-", ignore_cleanup_errors=True) as twin:
            _mirror(folder.resolve(), Path(twin))
            model = vosk.Model(_narrow(twin))
        vosk.KaldiRecognizer(model, SPEECH_RATE)  # only this finds a damaged graph
        return model
    except OSError as error:
        raise Problem(phrase("vosk.cannot_prepare", folder=folder, cause=error.strerror)) from error
    except Exception as error:  # Vosk raises nothing more exact
        raise Problem(phrase("vosk.damaged", folder=folder)) from error


def _mirror(folder: Path, twin: Path) -> None:
    for entry in folder.iterdir():
        if entry.name in _OVERRIDES:
            (twin / entry.name).write_bytes(entry.read_bytes() + _OVERRIDES[entry.name])
        elif entry.is_dir():
            (twin / entry.name).mkdir()
            _mirror(entry, twin / entry.name)
        else:
            _link(entry, twin / entry.name)


def _link(source: Path, target: Path) -> None:
    """Windows allows symbolic links only to some users, and hard links only within a drive."""
    for link in (os.symlink, os.link):
        with suppress(OSError):
            return link(source, target)
    shutil.copyfile(source, target)
    return None


def _narrow(path: str) -> str:
    """On Windows, Kaldi cannot open a path with an accent in it, but it can open the path's short form."""
    if sys.platform == "win32":
        short = ctypes.create_unicode_buffer(32_768)
        ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short))
        path = short.value or path
    return path


class _GainControl:
    """The acoustic model hears a quiet microphone badly, so the loudest sound so far is brought to one level."""

    def __init__(self) -> None:
        self._peak = _LEVEL / _MOST_GAIN
        self._chance = np.random.default_rng(0)

    def pcm(self, samples: Samples) -> NDArray[np.int16]:
        samples = np.clip(np.nan_to_num(samples), -1, 1)
        self._peak = max(self._peak, float(np.abs(samples).max(initial=0)))
        dither = self._chance.integers(-1, 2, len(samples))  # digital silence has no logarithm
        return np.asarray(samples * (32767 * _LEVEL / self._peak) + dither, np.int16)


class KaldiDecoder:
    """Hears one utterance at a time, and no call waits: `begin` drops whatever came before."""

    def __init__(self, model: VoskModel) -> None:
        self._model = model
        self._thread = ThreadPoolExecutor(1, "recogniser")
        self._feeding: list[Future[None]] = []
        self._gain = _GainControl()
        self._decoder: Any = None
        self._grammar: Sequence[str] = ()
        self._began = self._heard = 0.0  # Vosk's clock runs on from one utterance to the next

    def begin(self, grammar: Sequence[str] = ()) -> None:
        """With no sentences for a grammar, the model's own vocabulary and language model are used."""
        for pending in self._feeding:
            pending.cancel()
        self._gain = _GainControl()
        self._feeding = [self._thread.submit(self._begin, grammar)]

    def warm(self) -> None:
        """Kaldi sets up its graph on the first sound, which had better not be the listener's."""
        self.begin()
        self.feed(np.zeros(SPEECH_RATE // 2, np.float32))

    def feed(self, samples: Samples) -> None:
        pcm = self._gain.pcm(samples)
        self._feeding.append(self._thread.submit(self._feed, pcm.tobytes(), len(pcm) / SPEECH_RATE))

    def finish(self) -> Future[tuple[ScoredPath, ...]]:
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

    def _finish(self, feeding: Sequence[Future[None]]) -> tuple[ScoredPath, ...]:
        for step in feeding:
            step.result()  # a fault on the way must not pass for silence
        found = json.loads(self._decoder.FinalResult()).get("alternatives", ())
        return tuple(ScoredPath(self._words(entry), entry["confidence"]) for entry in found)

    def _words(self, entry: dict[str, Any]) -> tuple[Word, ...]:
        timed = entry.get("result", ())
        return tuple(Word(word["word"], word["start"] - self._began, word["end"] - self._began) for word in timed)
