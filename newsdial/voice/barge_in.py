"""Barge-in: whether a voice that is heard while newsdial speaks can be trusted, from what the room has done so far."""

from dataclasses import dataclass

from newsdial.audio.frames import FRAME_SECONDS
from newsdial.voice.events import Tick

# Set by hand, and checked with benchmarks.barge_in.
_CROWDED_AFTER = 4.0  # seconds lost to talk that was meant for someone else
_LEAST_LOSS = 1.5  # even a short interruption costs the start of a sentence
_EMPTY_AFTER = 10.0  # seconds with no voice
_ECHOES_IN_A_ROW, _ECHOES_APART = 3, 20.0
_RINGING = 0.35  # seconds of reverberation in a living room
_TIME_TO_BEGIN = 1.5  # seconds that a listener needs to start speaking in a gap
_PROBATION = 20.0  # seconds of sound with no sign of the echo, after which cancelling is trusted again


@dataclass
class Room:
    """Learns that other people keep talking, or that the echo cannot be cancelled. It forgets both in time."""

    echo_delay: float | None = None  # of an echo that cannot be cancelled
    relapses: int = 0  # how often cancelling has been given up
    _probation: float = 0.0
    _lost: float = 0.0
    _echoes: int = 0
    _last_echo: float = float("-inf")
    _last_voice: float = float("-inf")
    _last_sound: float = float("-inf")

    @property
    def crowded(self) -> bool:
        """Other people keep talking, so playback goes on until a request has been understood."""
        return self._lost > _CROWDED_AFTER

    @property
    def listening_gap(self) -> float:
        return 0.0 if self.echo_delay is None else self.echo_delay + _RINGING + _TIME_TO_BEGIN

    def hears_voice(self, tick: Tick) -> bool:
        if tick.sounding:
            self._last_sound, self._probation = tick.now, self._probation - FRAME_SECONDS
        if self._probation <= 0:
            self.echo_delay = None
        if self.echo_delay is not None and tick.now - self._last_sound < self.echo_delay + _RINGING:
            return False
        if tick.now - self._last_voice > _EMPTY_AFTER:
            self.forgive()
        if tick.voice:
            self._last_voice = tick.now
        return tick.voice

    def distrust_cancelling(self, delay: float) -> None:
        """A busy moment can upset the canceller, so this does not last. Each relapse lasts twice as long."""
        self.relapses += self.echo_delay is None
        self.echo_delay, self._probation = delay, _PROBATION * 2 ** min(self.relapses - 1, 5)

    def held_up(self, seconds: float) -> None:
        self._lost += max(seconds, _LEAST_LOSS)

    def forgive(self) -> None:
        self._lost = 0.0

    def keeps_echoing(self, now: float) -> bool:
        """Counts one interruption by its own voice."""
        self._echoes = self._echoes + 1 if now - self._last_echo < _ECHOES_APART else 1
        self._last_echo = now
        return self._echoes >= _ECHOES_IN_A_ROW
