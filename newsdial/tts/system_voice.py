"""The operating system's voice, through pyttsx3 in a worker process."""

import contextlib
import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.sound import Sound
from newsdial.tts.shaping import time_stretched, trimmed
from newsdial.tts.voices import usual_words

WORKER = (sys.executable, "-P", "-m", "newsdial.tts.system_worker")
_FILE_NAME = "speech.aiff" if sys.platform == "darwin" else "speech.wav"
_LONGEST = 300  # seconds
_FASTEST = 400  # from 450 on eSpeak changes its method, and its rate jumps
_SPELLING_RATE = 140
_GAUGE = phrase("tts.gauge")
_REMEDY = phrase("tts.install_espeak") if sys.platform == "linux" else ""


class SystemVoice:
    """A `Voice` that takes one request at a time. An engine that crashes or hangs cannot take newsdial with it."""

    def __init__(self, command: tuple[str, ...] = WORKER, patience: float = 10.0) -> None:
        self._command = command
        self._patience = patience
        self._worker: _EngineProcess | None = None
        self._lock = threading.RLock()
        self._true_rates: dict[int, float] = {}

    def say(self, words: str, words_per_minute: int) -> Sound:
        rate = min(words_per_minute, _FASTEST)
        return time_stretched(self._saved(words, rate), words_per_minute / self._true_rate(rate))

    def spell(self, letter: str) -> Sound:
        return self._saved(f"{letter}.", _SPELLING_RATE)

    def close(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.close()
            self._worker = None

    def _true_rate(self, rate: int) -> float:
        """Engines follow the rate only roughly (Windows in steps of a tenth), so it is measured."""
        if rate not in self._true_rates:
            if not (seconds := self._saved(_GAUGE, rate).seconds):
                raise Problem(phrase("tts.silent"))
            self._true_rates[rate] = usual_words(_GAUGE) * 60 / seconds
        return self._true_rates[rate]

    def _saved(self, words: str, rate: int) -> Sound:
        """A worker that has died or hung is replaced, once for each request."""
        with self._lock:
            with contextlib.suppress(Problem):
                return self._ask(words, rate)
            return self._ask(words, rate)

    def _ask(self, words: str, rate: int) -> Sound:
        try:
            self._worker = self._worker or _EngineProcess(self._command)
            return trimmed(self._worker.save(words, rate, self._patience))
        except (OSError, Problem) as error:
            self.close()
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise Problem(phrase("tts.system_failed", cause=str(cause).rstrip(".!"), remedy=_REMEDY)) from error


class _EngineProcess:
    """One run of the worker. It is killed if a request takes too long."""

    def __init__(self, command: tuple[str, ...]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="newsdial-", ignore_cleanup_errors=True)
        self._path = Path(self._folder.name) / _FILE_NAME
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([*command, self._path], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def save(self, words: str, rate: int, patience: float) -> Sound:
        watchdog = threading.Timer(patience, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            answer = self._exchange(json.dumps([words, rate]))
        finally:
            watchdog.cancel()
        if fault := json.loads(answer) if answer else phrase("tts.hung"):
            raise Problem(fault)
        sound = Sound.read(self._path, _LONGEST)
        self._path.unlink()
        return sound

    def close(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()
        self._folder.cleanup()

    def _exchange(self, request: str) -> bytes:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{request}\n".encode())
        self._process.stdin.flush()
        return self._process.stdout.readline()
