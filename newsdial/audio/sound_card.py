"""The sound card, as the rest of newsdial sees it. It starts the engine, and starts it afresh if the device is lost."""

import contextlib
import multiprocessing
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from newsdial.audio.devices import DeviceNames, DevicesOpened
from newsdial.audio.engine import serve
from newsdial.audio.frames import Frame
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.sound import Sound

_OPENS_WITHIN, _STALLED_AFTER, _RETRY_EVERY = 30.0, 3.0, 2.0  # seconds
_WAKING_FRAMES = 25  # a loudspeaker that has been idle loses its first half second


@dataclass(frozen=True)
class DeviceLost:
    """The device has stopped, and whatever was queued is gone. Opened follows when there is one again."""


Report = Frame | DeviceLost | DevicesOpened


class SoundCard:
    """A `Loudspeaker`, and a source of frames. It reports a lost device, keeps trying, and reports its return."""

    def __init__(self, wanted: DeviceNames) -> None:
        self._wanted = wanted
        self._closed = threading.Event()
        self._deliver: Callable[[Report], None] = lambda _: None
        self._awake = threading.Event()
        self._keeper = threading.Thread(target=self._keep_running, name="sound card", daemon=True)

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._process.kill()
        if self._keeper.is_alive():
            self._keeper.join()
        self._stop()

    def open(self) -> DevicesOpened:
        """Waits for the device, which has been opening since the card was entered. Raises Problem."""
        opened = self._opened()
        self._keeper.start()
        return opened

    def report_to(self, deliver: Callable[[Report], None]) -> None:
        """`deliver` is called from another thread. Returns once the loudspeaker is fit to speak through."""
        self._awake.wait(_STALLED_AFTER)
        self._deliver = deliver

    def play(self, clip: int, sound: Sound) -> None:
        self._send((clip, sound))

    def announce(self, sound: Sound) -> None:
        """Plays a sound before any clip has been numbered."""
        self._awake.wait(_STALLED_AFTER)
        self._send((-1, sound))

    def hush(self) -> None:
        self._send(None)

    def _send(self, order: tuple[int, Sound] | None) -> None:
        with contextlib.suppress(OSError):  # the keeper reports the loss
            self._pipe.send(order)

    def _start(self) -> None:
        # A new process is also the only way to make PortAudio look for devices again.
        spawn = multiprocessing.get_context("spawn")
        self._pipe, theirs = spawn.Pipe()
        self._process = spawn.Process(target=serve, args=(theirs, self._wanted), daemon=True)
        self._process.start()
        theirs.close()

    def _stop(self) -> None:
        self._process.kill()
        self._process.join()

    def _opened(self) -> DevicesOpened:
        match self._receive(_OPENS_WITHIN):
            case DevicesOpened() as opened:
                return opened
            case Problem() as problem:
                raise problem
        raise Problem(phrase("device.no_answer"))

    def _receive(self, seconds: float) -> object:
        try:
            return self._pipe.recv() if self._pipe.poll(seconds) else None
        except EOFError, OSError:
            return None

    def _keep_running(self) -> None:
        self._wake()
        while not self._closed.is_set():
            if isinstance(frames := self._receive(_STALLED_AFTER), list):
                for frame in frames:
                    self._deliver(frame)
            elif not self._closed.is_set():
                self._deliver(DeviceLost())
                self._reopen()

    def _wake(self) -> bool:
        running = all(self._receive(_STALLED_AFTER) for _ in range(_WAKING_FRAMES))
        self._awake.set()
        return running

    def _reopen(self) -> None:
        self._stop()
        while not self._closed.is_set():
            self._start()
            with contextlib.suppress(Problem):
                opened = self._opened()
                if self._wake():
                    return self._deliver(opened)
            self._stop()
            self._closed.wait(_RETRY_EVERY)
        return None
