"""A low-priority process for parsing and indexing, which would otherwise keep the interpreter from replying.

Jobs and their results are pickled over its standard streams. When its input closes it exits at once, so it cannot
outlive a parent that is killed.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

from newsdial.errors import Problem
from newsdial.language import phrase


class WorkerProcess:
    """Runs one job at a time, starting its process when there is none."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = threading.Lock()
        self._starting = threading.Lock()
        self._closed = False

    def run[Result](
        self, job: Callable[..., Iterator[Result]], *arguments: object, seconds: float = threading.TIMEOUT_MAX
    ) -> Iterator[Result]:
        """Yields what the job yields, and raises what it raises. After `seconds` the job is killed."""
        with self._busy:
            kind = "yield"
            watchdog = threading.Timer(seconds, self.rest)
            watchdog.daemon = True
            watchdog.start()
            try:
                process = self._started()
                assert process.stdin and process.stdout
                _send(process.stdin, (job, arguments))
                while (message := pickle.load(process.stdout))[0] == "yield":
                    yield message[1]
                kind = message[0]
            except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
                raise Problem(phrase("health.worker_stopped")) from error
            finally:
                watchdog.cancel()
                if kind == "yield":  # abandoned in mid-job
                    self.rest()
            if kind == "raise":
                raise message[1]

    def rest(self) -> None:
        """Ends the process, and so gives back its memory."""
        with self._starting:
            process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                pass

    def close(self) -> None:
        self._closed = True
        self.rest()

    def _started(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise OSError("closed")
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )
            return self._process


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business
    if sys.platform != "win32":
        os.nice(10)
    # Libraries must neither print into the results nor, on Windows, block on a standard input that is being read.
    orders, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(orders, jobs), daemon=True).start()
    for job, arguments in iter(jobs.get, None):
        try:
            for result in job(*arguments):
                _send(results, ("yield", result))
            _send(results, ("return", None))
        except Exception as error:
            _send(results, ("raise", error))


def _receive(orders: IO[bytes], jobs: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            jobs.put(pickle.load(orders))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve()
