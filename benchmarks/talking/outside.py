"""Runs a talking program inside scripts/virtual-room, and watches it from outside. Linux only."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import soundfile

from newsdial.sound import Sound

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
NEWSDIAL = (sys.executable, "-m", "newsdial")
_BLOCK = 480 * 4  # bytes in 10 ms
_AUDIBLE = 0.01
Environment = dict[str, str]


@contextmanager
def virtual_room(echo_db: float) -> Iterator[Environment]:
    """The environment in which a program finds the room's sound card."""
    show = "import json, os, sys; print(json.dumps(dict(os.environ)), flush=True); sys.stdin.read()"
    with running([SCRIPTS / "virtual-room", "--echo", str(echo_db), sys.executable, "-c", show]) as room:
        assert room.stdout
        yield json.loads(room.stdout.readline())


@contextmanager
def running(
    command: Sequence[str | Path], room: Environment | None = None, stdout: int = subprocess.PIPE
) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=room, stdin=subprocess.PIPE, stdout=stdout) as process:
        try:
            yield process
        finally:
            process.terminate()


def saved(sound: Sound, path: Path) -> Path:
    soundfile.write(path, sound.samples, sound.rate)
    return path


def speak(path: Path, room: Environment) -> None:
    subprocess.run(["paplay", "-d", "mouth", "--latency-msec=100", path], env=room, check=True, timeout=120)


class Loudspeaker:
    """What the room's loudspeaker is doing, heard from outside."""

    def __init__(self, recorder: subprocess.Popen[bytes]) -> None:
        self.last_sound = 0.0  # by time.monotonic
        self.dropouts = 0  # of true silence, which only a starved sound card makes, as newsdial always plays a hiss
        self._recorder = recorder
        threading.Thread(target=self._listen, daemon=True).start()

    def silent_for(self, seconds: float) -> bool:
        return time.monotonic() - self.last_sound > seconds

    def _listen(self) -> None:
        assert self._recorder.stdout
        was_starved = True
        with suppress(ValueError):  # the recorder has been closed
            while block := self._recorder.stdout.read(_BLOCK):
                samples = np.abs(np.frombuffer(block, np.float32))
                starved = bool((samples == 0).mean() > 0.25)
                self.dropouts += starved and not was_starved and not self.silent_for(0.1)
                was_starved = starved
                if samples.max() > _AUDIBLE:
                    self.last_sound = time.monotonic()


@contextmanager
def loudspeaker(room: Environment) -> Iterator[Loudspeaker]:
    options = ["--raw", "--format=float32le", "--channels=1", "--rate=48000", "--latency-msec=20"]
    with running(["parec", "-d", "speaker.monitor", *options], room) as recorder:
        yield Loudspeaker(recorder)


def wait_until(condition: Callable[[], object], seconds: float = 60) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return bool(condition())


def logged(log: Path) -> list[dict[str, Any]]:
    lines = log.read_text().splitlines(keepends=True) if log.exists() else []
    return [json.loads(line) for line in lines if line.endswith("\n")]


@dataclass(frozen=True)
class Usage:
    """Of a process and all its descendants."""

    megabytes: float = 0.0
    threads: int = 0
    files: int = 0
    cpu_seconds: float = 0.0


def usage(processes: Sequence[psutil.Process]) -> Usage:
    rows = []
    for process in processes:
        with suppress(psutil.Error):
            memory, cpu = process.memory_info().rss / 1e6, sum(process.cpu_times()[:2])
            rows.append((memory, process.num_threads(), process.num_fds(), cpu))
    return Usage(*map(sum, zip(*rows, strict=True)))


def family(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    return []


def share_of_a_core(pid: int, seconds: float) -> float:
    before = usage(family(pid)).cpu_seconds
    time.sleep(seconds)
    return (usage(family(pid)).cpu_seconds - before) / seconds


def name(process: psutil.Process) -> str:
    with suppress(psutil.Error):
        return process.name()
    return ""


def vosk_model() -> str:
    return subprocess.check_output([sys.executable, SCRIPTS / "vosk_test_model.py"], text=True).strip()
