"""The trained decoder on disk: the one that ships, or the listener's own."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as BadCompression

from newsdial.errors import Problem
from newsdial.slu.detector import Detector
from newsdial.slu.hvs.definition import read_definition, write_definition
from newsdial.slu.hvs.model import Model
from newsdial.slu.phrasings import fingerprint

SHIPPED = Path(__file__).parent / "shipped"
VERSION = 1
_HVS, _DETECTOR, _STAMP = "hvs.txt", "detector.npz", "stamp.txt"


@dataclass(frozen=True)
class Trained:
    hvs: Model
    detector: Detector


def own_folder(home: Path) -> Path:
    return home / "decoder"


def is_current(folder: Path, home: Path | None) -> bool:
    """Whether the folder was trained on the phrasings as they now stand."""
    return _stamp(folder) == [str(VERSION), fingerprint(home)]


def load(home: Path | None) -> Trained:
    """The listener's own, unless it is of another version or the shipped one has all their phrasings."""
    if home and _stamp(own_folder(home))[:1] == [str(VERSION)] and not is_current(SHIPPED, home):
        return _read(own_folder(home))
    return _read(SHIPPED)


def _stamp(folder: Path) -> list[str]:
    return (folder / _STAMP).read_text("ascii", "replace").split() if (folder / _STAMP).is_file() else []


def _read(folder: Path) -> Trained:
    try:
        return Trained(read_definition((folder / _HVS).read_text("utf-8")), Detector.load(folder / _DETECTOR))
    except (OSError, ValueError, LookupError, EOFError, BadZipFile, BadCompression) as error:
        raise Problem(f"The decoder in {folder} is damaged. Run newsdial train to make it again.") from error


def save(trained: Trained, folder: Path, home: Path | None) -> None:
    """The stamp goes first and comes back last, so that a half-written decoder is never taken for the listener's."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _STAMP).unlink(missing_ok=True)
        (folder / _HVS).write_text(write_definition(trained.hvs), "utf-8", newline="\n")
        trained.detector.save(folder / _DETECTOR)
        (folder / _STAMP).write_text(f"{VERSION} {fingerprint(home)}\n", "ascii", newline="\n")
    except OSError as error:
        raise Problem(f"I cannot write the decoder to {folder}: {error.strerror}.") from error
