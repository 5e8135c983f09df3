"""Typed lines: with editing and history on a terminal, and bare for a screen reader or a pipe."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

from newsdial.cli.inputs import LONGEST_LINE, lines
from newsdial.cli.transcript import PROMPT


def typed_lines(plain: bool, on_key: Callable[[], None]) -> Iterator[str]:
    if not sys.stdin:  # closed, as under some schedulers
        return iter(())
    if not sys.stdin.isatty():
        return lines(sys.stdin, LONGEST_LINE)
    if plain or not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return _bare(on_key)
    return _edited(on_key)


def _bare(on_enter: Callable[[], None]) -> Iterator[str]:
    with suppress(ImportError):  # Windows has none, and its console keeps a history itself
        import readline  # noqa: F401 - importing it gives input() editing and history
    try:
        while True:
            line = input(PROMPT)
            on_enter()
            yield line
    except EOFError:
        print()


def _edited(on_key: Callable[[], None]) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.patch_stdout import patch_stdout

    session: PromptSession[str] = PromptSession([("bold ansicyan", PROMPT)], enable_suspend=True)
    session.app.key_processor.before_key_press += lambda _: on_key()
    with suppress(EOFError):
        while True:
            with patch_stdout():
                line = session.prompt()
            yield line
