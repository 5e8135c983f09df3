"""Single keys, from a terminal or a pipe, and the line that can be typed when speech fails."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator

from newsdial.language import phrase
from newsdial.slu.acts import Act, ActType, Slot
from newsdial.voice.events import Control, Event, Notice, Pressed, Typed

LONGEST_LINE = 1000
_POLL = 0.05  # seconds; looking more often shows in the idle load
_ENTER, _BACKSPACE, _ESCAPE, _INTERRUPT = (
    ("c-m", "c-j", "\r", "\n"),
    ("c-h", "\x7f"),
    ("escape", "\x1b"),
    ("c-c", "c-d"),
)
_ACTS = {
    ActType.NEXT: ("n", "down"),
    ActType.PREVIOUS: ("p", "up"),
    ActType.BACK_SENTENCE: (",", "left"),
    ActType.FORWARD_SENTENCE: (".", "right"),
    ActType.BACK_PARAGRAPH: ("[", "pageup"),
    ActType.FORWARD_PARAGRAPH: ("]", "pagedown"),
    ActType.RESTART: ("0", "home"),
    ActType.REPEAT: ("r",),
    ActType.DEEPER: ("d",),
    ActType.MORE: ("m",),
    ActType.BACK_TO_LIST: ("l", *_BACKSPACE),
    ActType.KEEP_READING: ("k",),
    ActType.WHERE: ("w",),
    ActType.LISTNEWS: ("h",),
    ActType.BRIEF: ("b",),
    ActType.AFFIRM: ("y",),
    ActType.NEGATE: ("x",),
    ActType.FASTER: ("+", "="),
    ActType.SLOWER: ("-",),
    ActType.LOUDER: (">",),
    ActType.QUIETER: ("<",),
    ActType.GOODBYE: ("q",),
}
KEY_HELP = phrase("keys.help")
_EVENTS: dict[str, Event] = {
    **{key: Pressed(Act(act)) for act, keys in _ACTS.items() for key in keys},
    **{str(n): Pressed(Act(ActType.READNEWS, (Slot("order", n),))) for n in range(1, 10)},
    **dict.fromkeys(_ENTER, Pressed(Control.LISTEN)),
    " ": Pressed(Control.TOGGLE),
    "?": Notice(KEY_HELP, halts=True),
}


class Keyboard:
    """Turns keys into events. A typed line is echoed by appending only, which suits a screen reader."""

    def __init__(self, echo: Callable[[str], object]) -> None:
        self._echo = echo
        self._line: str | None = None

    def press(self, key: str) -> Event:
        if key in _INTERRUPT:
            raise KeyboardInterrupt
        if self._line is not None:
            return self._type(self._line, key)
        if key.lower() == "t":
            self._line = ""
            self._echo("Type, then press Enter: ")
            return Pressed(Control.QUIET)
        return _EVENTS.get(key.lower(), Pressed(Act(ActType.STOP)))

    def _type(self, line: str, key: str) -> Event:
        if key in _ENTER or key in _ESCAPE:
            self._line = None
            self._echo("\n")
            return Typed(line) if key in _ENTER and line.strip() else Pressed(Control.LISTEN)
        if key in _BACKSPACE and line:
            self._line = line[:-1]
            self._echo("\b \b")
        elif len(key) == 1 and key.isprintable() and len(line) < LONGEST_LINE:
            self._line = line + key
            self._echo(key)
        return Pressed(Control.QUIET)


@contextlib.contextmanager
def reading_keys(deliver: Callable[[str], object]) -> Iterator[None]:
    """Delivers each key's name from another thread. With no standard input there are none."""
    if sys.stdin and sys.stdin.isatty():
        with _terminal(deliver):
            yield
    else:
        if sys.stdin:
            threading.Thread(target=_read_pipe, args=(sys.stdin.fileno(), deliver), daemon=True).start()
        yield


@contextlib.contextmanager
def _terminal(deliver: Callable[[str], object]) -> Iterator[None]:
    from prompt_toolkit.input import create_input

    def poll() -> None:
        while not done.wait(_POLL) and not terminal.closed:
            for press in terminal.read_keys() or terminal.flush_keys():  # a lone Escape comes only when flushed
                for key in press.data if press.key == "<bracketed-paste>" else [getattr(press.key, "value", press.key)]:
                    deliver(key)

    terminal, done = create_input(), threading.Event()
    reader = threading.Thread(target=poll, name="keys", daemon=True)
    with terminal.raw_mode():
        reader.start()
        try:
            yield
        finally:
            done.set()
            reader.join()


def _read_pipe(descriptor: int, deliver: Callable[[str], object]) -> None:
    with contextlib.suppress(OSError):
        while data := os.read(descriptor, 4096):  # sys.stdin would hold a lock that Python needs in order to exit
            for key in data.decode(errors="ignore").replace("\r\n", "\n"):
                deliver(key)
