"""The process that runs pyttsx3. It reads one JSON request a line, saves that speech to a file, and answers.

pyttsx3 needs a main thread on macOS, prints to standard output, and can hang or crash, so it is kept apart.
"""

import contextlib
import json
import os
import queue
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TextIO

import pyttsx3

_PLAIN_VOICES = ("Samantha", "Daniel")  # macOS lists its joke voices among the others


def saver(engine: Any) -> Callable[[], None]:
    """What makes the engine finish a queued save, however often it is called.

    `runAndWait` will not do. From its second call on it ends the loop before the loop has begun, which cuts the
    speech short on macOS, returns too early with eSpeak, and never returns on Windows.
    """
    match engine.driver_name:
        case "sapi5":  # saves synchronously, and sends no event when it has
            engine.startLoop(False)
            return lambda: engine.iterate()
        case "nsss":  # saves only while its run loop turns
            engine.connect("finished-utterance", lambda **_: engine.endLoop())
            return lambda: engine.startLoop()
        case _:  # eSpeak ends its own loop, and deadlocks if its callback does so
            return lambda: engine.proxy.startLoop(True)


def choose_english(engine: Any) -> None:
    with contextlib.suppress(ValueError):  # the Windows driver cannot list a voice that has two languages
        english = [voice for voice in engine.getProperty("voices") if str(voice.languages[:1]).startswith("['en")]
        if english and engine.getProperty("voice") not in [voice.id for voice in english]:
            engine.setProperty("voice", max(english, key=lambda voice: voice.name in _PLAIN_VOICES).id)


def _taken(descriptor: int, mode: str) -> TextIO:
    """A standard stream for our use alone. The engine gets the null device in its place."""
    stream: Any = os.fdopen(os.dup(descriptor), mode, buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return stream  # type: ignore[no-any-return]


def _listen(parent: TextIO, requests: queue.SimpleQueue[str], folder: Path) -> None:
    """Ends the process when its parent goes, even if the engine has hung."""
    for line in parent:
        requests.put(line)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def serve(path: Path) -> None:
    def fail(exception: Exception, **_: object) -> NoReturn:
        print(json.dumps(str(exception) or type(exception).__name__), file=answers)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = _taken(1, "w")
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(_taken(0, "r"), requests, path.parent), daemon=True).start()
    try:
        engine = pyttsx3.init()
        engine.connect("error", fail)
        choose_english(engine)
        finish = saver(engine)
        for words, rate in map(json.loads, iter(requests.get, None)):
            engine.setProperty("rate", rate)
            engine.save_to_file(words, str(path))
            finish()
            print(json.dumps(""), file=answers)
    except Exception as error:  # the drivers raise every kind
        fail(error)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
