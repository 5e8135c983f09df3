import os
import sys
from queue import SimpleQueue

import pytest

from newsdial.cli.keys import Keyboard, reading_keys
from newsdial.slu.acts import Act, ActType, Slot
from newsdial.voice.events import Control, Pressed, Typed


@pytest.mark.parametrize(
    ("key", "act"),
    [
        ("down", Act(ActType.NEXT)),
        ("N", Act(ActType.NEXT)),
        ("2", Act(ActType.READNEWS, (Slot("order", 2),))),
        ("f5", Act(ActType.STOP)),
    ],
)
def test_a_key_is_an_act_and_an_unknown_key_stops_it(key, act):
    assert Keyboard(print).press(key) == Pressed(act)


def test_a_typed_line_is_not_taken_for_keys_and_can_be_corrected():
    keyboard = Keyboard(print)
    *typing, entered = map(keyboard.press, [*"tZoëq", "c-h", "up", "c-m"])
    assert (set(typing), entered) == ({Pressed(Control.QUIET)}, Typed("Zoë"))
    assert keyboard.press("n") == Pressed(Act(ActType.NEXT))


def test_escape_abandons_a_typed_line():
    assert list(map(Keyboard(print).press, [*"tnews", "escape"]))[-1] == Pressed(Control.LISTEN)


def test_control_c_interrupts_although_the_terminal_is_raw():
    with pytest.raises(KeyboardInterrupt):
        Keyboard(print).press("c-c")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gives_keys_without_enter_and_is_left_as_it_was(monkeypatch):
    import termios

    keyboard, terminal = os.openpty()
    keys, before = SimpleQueue(), termios.tcgetattr(terminal)
    with os.fdopen(terminal) as stdin, os.fdopen(keyboard, "wb", buffering=0) as fingers:
        monkeypatch.setattr(sys, "stdin", stdin)
        with reading_keys(keys.put):
            fingers.write(b"n\x1b[D\x1b")
            assert [keys.get(timeout=30) for _ in range(3)] == ["n", "left", "escape"]
        assert termios.tcgetattr(terminal) == before
