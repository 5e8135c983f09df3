"""The queue of sounds that the device's callback draws on."""

import threading
from collections import deque
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from newsdial.sound import Samples, Sound

_FADE_SECONDS = 0.005  # a sound that is cut dead clicks


@dataclass(frozen=True)
class PlaybackPosition:
    """How far playback has got. Every clip with a lower number is over."""

    clip: int = 0
    seconds: float = 0.0


class Loudspeaker(Protocol):
    def play(self, clip: int, sound: Sound) -> None:
        """Queues a sound. Each has a higher number than the last."""

    def hush(self) -> None:
        """Drops everything that is playing or queued."""


class PlaybackBuffer:
    """A `Loudspeaker`, safe on several threads. Resampling is done in `play`, so `draw` only copies."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._clips: deque[tuple[int, Samples]] = deque()
        self._offset = 0  # into the first clip
        self._finished = -1
        self._lock = threading.Lock()

    def play(self, clip: int, sound: Sound) -> None:
        samples = sound.at(self._rate)
        with self._lock:
            self._clips.append((clip, samples))

    def hush(self) -> None:
        with self._lock:
            if self._clips:
                clip, samples = self._clips[0]
                tail = samples[self._offset :][: round(_FADE_SECONDS * self._rate)]
                self._clips, self._offset = deque([(clip, tail * np.linspace(1, 0, len(tail), dtype=np.float32))]), 0

    def draw(self, count: int) -> tuple[Samples, PlaybackPosition]:
        """The next samples to play, which are silence if nothing is queued, and where they end."""
        block, filled = np.zeros(count, np.float32), 0
        with self._lock:
            while self._clips and filled < count:
                filled += self._fill(block[filled:])
            return block, PlaybackPosition(
                self._clips[0][0] if self._clips else self._finished + 1, self._offset / self._rate
            )

    def _fill(self, space: Samples) -> int:
        _, samples = self._clips[0]
        piece = samples[self._offset :][: len(space)]
        space[: len(piece)] = piece
        self._offset += len(piece)
        if self._offset == len(samples):
            self._finished, self._offset = self._clips.popleft()[0], 0
        return len(piece)
