"""The clipboard and the browser."""

import os
import sys
from urllib.parse import urlsplit

from newsdial.errors import Problem
from newsdial.language import phrase


def copy(link: str) -> None:
    import pyperclip

    try:
        pyperclip.copy(link)
    except pyperclip.PyperclipException as error:
        raise Problem(phrase("link.no_clipboard", site=urlsplit(link).hostname)) from error


def browse(link: str) -> None:
    import webbrowser

    # With no screen, a text browser would take over the terminal.
    has_screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if not (has_screen and webbrowser.open(link)):
        raise Problem(phrase("link.no_browser", site=urlsplit(link).hostname))
