"""The process that runs the sound device.

It has an interpreter to itself, so that nothing else in newsdial can hold the GIL past the callback's deadline.
"""

import contextlib
import os
import signal
import threading
import time
from itertools import cycle
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Protocol

import numpy as np

from newsdial.audio.devices import DeviceNames, DevicesOpened, open_device
from newsdial.audio.frames import Frame, audible, joined
from newsdial.audio.frontend import AudioFrontEnd, Framer, Resampler
from newsdial.audio.playback_buffer import PlaybackBuffer, PlaybackPosition
from newsdial.errors import Problem
from newsdial.sound import Samples

_LOUDSPEAKER_LOST = 250  # blocks of 20 ms heard while none was played
# Waking for each block costs more than the work. In a quiet room only the start of speech is awaited, and that can be
# noticed a fifth of a second late at no cost, because the reply waits for its end.
_QUIET_FRAMES, _QUIET_BATCH = 100, 0.2
_HISS = 1e-4  # too faint to hear. Bluetooth loudspeakers doze in true silence, and lose the next word waking up


class Pipe(Protocol):
    def send(self, message: Any, /) -> None: ...
    def recv(self) -> Any: ...


def serve(pipe: Pipe, wanted: DeviceNames) -> None:
    """Sends a Problem, or DevicesOpened and then lists of frames. Takes (clip, sound) to play, and None to hush."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)  # ALSA lists every device that it did not find
    with contextlib.suppress(OSError):
        try:
            _Engine(pipe, wanted).run()
        except Problem as problem:
            pipe.send(problem)
    os._exit(0)  # closing a stream can hang when its device has gone


class _Engine:
    """The devices' callbacks only copy samples. One thread takes orders, and the main one runs the front end."""

    def __init__(self, pipe: Pipe, wanted: DeviceNames) -> None:
        self._pipe, self._frontend, self._listens = pipe, AudioFrontEnd(), wanted.microphone is not None
        self._heard: SimpleQueue[tuple[bytes, int, list[Samples]]] = SimpleQueue()
        self._drawn: list[Samples] = []  # since the microphone's last block
        self._position = PlaybackPosition()
        self._loudspeaker = open_device("loudspeaker", wanted.loudspeaker, self._draw)
        self._microphone = self._loudspeaker  # with no microphone, the loudspeaker keeps time
        if wanted.microphone is not None:
            self._microphone = open_device("microphone", wanted.microphone, self._capture)
        self._buffer = PlaybackBuffer(self._loudspeaker.rate)
        self._hiss = cycle(
            np.random.default_rng(0).normal(0, _HISS, (100, self._loudspeaker.rate // 100)).astype(np.float32)
        )

    def run(self) -> None:
        devices = dict.fromkeys([self._microphone, self._loudspeaker])
        threading.Thread(target=self._obey, daemon=True).start()
        for device in devices:
            device.start()
        notices = tuple(notice for device in devices for notice in device.notices)
        self._pipe.send(DevicesOpened(self._microphone.name, self._loudspeaker.name, notices))
        self._listen(Resampler(self._microphone.rate), Resampler(self._loudspeaker.rate), Framer())

    def _draw(self, outgoing: memoryview, count: int, *_: object) -> None:
        played, self._position = self._buffer.draw(count)
        np.frombuffer(outgoing, np.float32).reshape(count, -1).T[:] = played + next(self._hiss)
        self._drawn.append(played)
        if not self._listens:
            self._capture(bytes(played.nbytes), count)

    def _capture(self, incoming: memoryview | bytes, count: int, *_: object) -> None:
        drawn, self._drawn = self._drawn, []
        self._heard.put((bytes(incoming), count, drawn))

    def _listen(self, microphone: Resampler, loudspeaker: Resampler, framer: Framer) -> None:
        alone = quiet = 0
        frames: list[Frame] = []
        while alone < _LOUDSPEAKER_LOST:
            if quiet > _QUIET_FRAMES and self._heard.empty():
                time.sleep(_QUIET_BATCH)
            block, count, drawn = self._heard.get()
            heard = np.frombuffer(block, np.float32).reshape(count, -1)[:, 0]
            alone = 0 if drawn else alone + 1
            if drawn:
                framer.played(loudspeaker.resample(joined(drawn)))
            for pair in framer.heard(microphone.resample(heard)):
                frame = self._frontend.hear(*pair, self._position)
                quiet = 0 if frame.voice or audible(frame.reference) else quiet + 1
                frames.append(frame)
            if frames and (self._heard.empty() or quiet < _QUIET_FRAMES):
                self._pipe.send(frames)
                frames = []

    def _obey(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                if order := self._pipe.recv():
                    self._buffer.play(*order)
                else:
                    self._buffer.hush()
        os._exit(0)  # newsdial has gone
