"""The process that runs the sound device.

It has an interpreter to itself, so that nothing else in newsdial can hold the GIL past the callback's deadline.
"""

import contextlib
import os
import signal
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Protocol

import numpy as np

from newsdial.audio.deck import Deck
from newsdial.audio.devices import Wanted, open_stream
from newsdial.audio.frames import Mark
from newsdial.audio.framing import Framer
from newsdial.audio.hearing import Hearing
from newsdial.errors import Problem
from newsdial.sound import Samples

_HISS = 1e-4  # too faint to hear. Bluetooth loudspeakers doze in true silence, and lose the next word waking up


class Pipe(Protocol):
    def send(self, message: Any, /) -> None: ...
    def recv(self) -> Any: ...


def serve(pipe: Pipe, wanted: Wanted) -> None:
    """Sends a Problem, or Opened and then Frames. Takes (clip, sound) to play and None to hush."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)  # ALSA lists every device that it did not find
    with contextlib.suppress(OSError):
        try:
            _Engine(pipe).run(wanted)
        except Problem as problem:
            pipe.send(problem)


class _Engine:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe = pipe
        self._hearing = Hearing()
        self._blocks: SimpleQueue[tuple[Samples, Samples, Mark]] = SimpleQueue()
        self._hiss = np.random.default_rng(0).normal(0, _HISS, 400_000).astype(np.float32)
        self._hissed = 0

    def run(self, wanted: Wanted) -> None:
        stream, opened = open_stream(wanted, self._exchange)
        rate = round(stream.samplerate)
        self._deck = Deck(rate)
        threading.Thread(target=self._obey, daemon=True).start()
        stream.start()
        self._pipe.send(opened)
        self._listen(Framer(rate), Framer(rate))

    def _exchange(self, incoming: Samples | None, outgoing: Samples, count: int, *_: object) -> None:
        played, mark = self._deck.draw(count)
        self._hissed = (self._hissed + count) % (len(self._hiss) - count)
        outgoing[:] = (played + self._hiss[self._hissed :][:count])[:, None]
        self._blocks.put((np.zeros_like(played) if incoming is None else incoming[:, 0].copy(), played, mark))

    def _listen(self, microphone: Framer, loudspeaker: Framer) -> None:
        while True:
            heard, played, mark = self._blocks.get()
            for pair in zip(microphone.frames(heard), loudspeaker.frames(played), strict=True):
                self._pipe.send(self._hearing.hear(*pair, mark))

    def _obey(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                if order := self._pipe.recv():
                    self._deck.play(*order)
                else:
                    self._deck.hush()
        os._exit(0)  # newsdial has gone. Closing the stream could hang, if its device has gone too
