"""A Vosk model, loaded with a wider lattice than it asks for."""

import ctypes
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import vosk

from newsdial.asr.english import English, is_readable
from newsdial.errors import Problem
from newsdial.sound import SPEECH_RATE

# Added to the end of the model's own settings, as the last value given is the one used.
_OVERRIDES = {
    "model.conf": b"\n--lattice-beam=6\n",  # models ship with 2, which leaves two or three alternatives
    "mfcc.conf": b"\n--dither=0\n",  # the recogniser adds its own, so that the same sound always scores the same
}


class Model:
    def __init__(self, folder: Path) -> None:
        if not ((folder / "am" / "final.mdl").is_file() and (folder / "conf" / "model.conf").is_file()):
            raise Problem(f"{folder} is not a Vosk model. Name the unpacked folder that holds am, conf and graph.")
        self.vosk = _load(folder)
        self.english = _english(folder / "graph")  # None if it takes no runtime grammar


def _english(graph: Path) -> English | None:
    """The large models come with their language model composed into one fixed graph."""
    return English(graph / "Gr.fst") if is_readable(graph / "Gr.fst") and not (graph / "HCLG.fst").exists() else None


def _load(folder: Path) -> Any:
    """Only conf/model.conf sets the beam, so Vosk reads a passing twin of the folder, which stays untouched."""
    vosk.SetLogLevel(-2)
    try:
        with tempfile.TemporaryDirectory(prefix="newsdial-", ignore_cleanup_errors=True) as twin:
            _mirror(folder.resolve(), Path(twin))
            model = vosk.Model(_narrow(twin))
        vosk.KaldiRecognizer(model, SPEECH_RATE)  # only this finds a damaged graph
        return model
    except OSError as error:
        raise Problem(f"I cannot prepare the Vosk model in {folder}: {error.strerror}.") from error
    except Exception as error:  # Vosk raises nothing more exact
        raise Problem(f"The Vosk model in {folder} is damaged. Delete it and download it again.") from error


def _mirror(folder: Path, twin: Path) -> None:
    for entry in folder.iterdir():
        if entry.name in _OVERRIDES:
            (twin / entry.name).write_bytes(entry.read_bytes() + _OVERRIDES[entry.name])
        elif entry.is_dir():
            (twin / entry.name).mkdir()
            _mirror(entry, twin / entry.name)
        else:
            _link(entry, twin / entry.name)


def _link(source: Path, target: Path) -> None:
    """Windows allows symbolic links only to some users, and hard links only within a drive."""
    for link in (os.symlink, os.link):
        with suppress(OSError):
            return link(source, target)
    shutil.copyfile(source, target)
    return None


def _narrow(path: str) -> str:
    """On Windows, Kaldi cannot open a path with an accent in it, but it can open the path's short form."""
    if sys.platform == "win32":
        short = ctypes.create_unicode_buffer(32_768)
        ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short))
        path = short.value or path
    return path
