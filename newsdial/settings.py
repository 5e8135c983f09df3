"""The listener's settings, in one TOML file."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from newsdial.errors import Problem
from newsdial.files import make_private, read_text
from newsdial.language import phrase
from newsdial.models import VOICES


@dataclass(frozen=True)
class Settings:
    voice: str = ""  # empty for the best one installed
    words_per_minute: int = 175
    volume: int = 7
    pause: float = 1.0
    patience: float = 1.0
    list_length: int = 3
    hints: bool = True
    earcons: bool = True
    wake_phrase: str = "hello news"
    push_to_talk: bool = False
    microphone: str = ""
    loudspeaker: str = ""


LONGEST_BRIEFING = 60  # minutes
RANGES: dict[str, tuple[float, float]] = {
    "words_per_minute": (120, 450),
    "volume": (1, 10),
    "pause": (0.25, 4),
    "patience": (0.5, 4),
    "list_length": (1, 10),
}
_COMMENTS = {
    "voice": 'Which voice reads: "ljspeech", "john" or "system". Empty for the best one installed.',
    "words_per_minute": "How fast it reads.",
    "volume": "How loud it reads.",
    "pause": "Scales the silence between sentences and stories.",
    "patience": "Scales how long it waits for the rest of what you are saying.",
    "list_length": "How many headlines come at a time.",
    "hints": "Whether it suggests what to say. Each hint is given twice.",
    "earcons": "Whether short tones say that it is listening, or has heard you.",
    "wake_phrase": "What wakes it after a long silence.",
    "push_to_talk": "Whether it listens only after you press a key.",
    "microphone": "Part of the microphone's name. Empty for the system's choice.",
    "loudspeaker": "Part of the loudspeaker's name. Empty for the system's choice.",
}
_VOICES = (*VOICES, "system")
_DEFAULTS = asdict(Settings())
_KINDS = {
    bool: phrase("settings.bool"),
    int: phrase("settings.int"),
    float: phrase("settings.float"),
    str: phrase("settings.str"),
}

# Each edits a document from one version of the format to the next, starting at version 1.
MIGRATIONS: tuple[Callable[[Any], None], ...] = ()


@dataclass(frozen=True)
class SettingsFile:
    """Keeps nothing in memory. A change is on disk when `change` returns, or else the file is as it was."""

    path: Path

    def read(self) -> Settings:
        return self._parse(self._text()) if self.path.exists() else Settings()

    def read_or_usual(self) -> Settings:
        """For a caller that leaves it to another to name any mistake."""
        with suppress(Problem):
            return self.read()
        return Settings()

    def signature(self) -> tuple[int, ...]:
        """Differs once the file has been written, by anyone."""
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return ()

    def change(self, **changes: Any) -> Settings:
        """Changes the file as it is now, so comments and another instance's changes stay. With none, writes it out."""
        from filelock import FileLock

        try:
            make_private(self.path.parent)
            with FileLock(f"{self.path}.lock", timeout=5):
                self.read()  # a mistake is named by its line now, before an edit moves it
                text = _edited(self._text() if self.path.exists() else _template(), changes)
                settings = self._parse(text)
                _write_durably(self.path.resolve(), text)
        except OSError as error:
            cause = error.strerror or phrase("settings.locked")
            raise Problem(phrase("settings.cannot_save", path=self.path, cause=cause)) from error
        return settings

    def _text(self) -> str:
        """The file, in today's format."""
        text = read_text(self.path).replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
        version = self._load(text).get("version", 1)
        if type(version) is not int or version < 1:
            raise self._mistake(text, "version", phrase("settings.bad_version"))
        if version > _version():
            raise self._mistake(text, "version", phrase("settings.too_new"))
        return text if version == _version() else _migrated(text, version)

    def _load(self, text: str) -> dict[str, Any]:
        try:
            return tomllib.loads(text + "\n")
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", place)
            raise Problem(
                phrase(
                    "settings.syntax",
                    path=self.path,
                    line=line[1] if line else len(text.splitlines()),
                    cause=cause.lower(),
                )
            ) from error

    def _parse(self, text: str) -> Settings:
        values: dict[str, Any] = {}
        for key, value in self._load(text).items():
            if key != "version":
                name = _name(key)
                if fault := phrase("settings.twice", name=name) if name in values else _fault(name, value):
                    raise self._mistake(text, key, fault)
                values[name] = _tidied(name, value)
        return Settings(**values)

    def _mistake(self, text: str, key: str, fault: str) -> Problem:
        setting = re.compile(rf"""[\s\["']*{re.escape(key)}["'\s]*[=.\]]""")
        number = next((number for number, line in enumerate(text.split("\n"), 1) if setting.match(line)), 1)
        return Problem(phrase("file.at_line", path=self.path, number=number, fault=fault))


def _version() -> int:
    return len(MIGRATIONS) + 1


def _name(key: str) -> str:
    return key.lower().replace("-", "_")


def _fault(name: str, value: Any) -> str:
    if name not in _DEFAULTS:
        nearest = difflib.get_close_matches(name, _DEFAULTS, n=1)
        return (
            phrase("settings.misspelt", name=name, nearest=nearest[0])
            if nearest
            else phrase("settings.unknown", name=name)
        )
    kind = type(_DEFAULTS[name])
    if type(value) is not kind and not (type(value) in (int, float) and kind in (int, float) and value % 1 == 0):
        return phrase("settings.must_be", name=name, allowed=_KINDS[kind])
    if name in RANGES and not RANGES[name][0] <= value <= RANGES[name][1]:
        return phrase("settings.must_be", name=name, allowed=_span(name))
    if name == "voice" and _tidied(name, value) not in ("", *_VOICES):
        return phrase("settings.voices", others=", ".join(_VOICES[:-1]), last=_VOICES[-1])
    return ""


def _tidied(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return value.strip().lower() if name == "voice" else value.strip()
    return type(_DEFAULTS[name])(value)


def _span(name: str) -> str:
    return phrase("settings.range", low=RANGES[name][0], high=RANGES[name][1])


def _template() -> str:
    return "\n".join(_template_lines())


def _template_lines() -> Iterator[str]:
    import tomlkit

    yield "# newsdial's settings. Edit them here or by voice; your own comments are kept."
    yield f"version = {_version()}\n"
    for name, default in _DEFAULTS.items():
        yield f"# {_COMMENTS[name]}" + (f" {_span(name).capitalize()}." if name in RANGES else "")
        yield tomlkit.dumps({name: default})


def _edited(text: str, changes: dict[str, Any]) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    keys = {_name(key): key for key in document}
    document.update({keys.get(name, name): value for name, value in changes.items()})
    return document.as_string()


def _migrated(text: str, version: int) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    for migrate in MIGRATIONS[version - 1 :]:
        migrate(document)
    document["version"] = _version()
    return document.as_string()


def _write_durably(path: Path, text: str) -> None:
    """After a crash or a power cut the file is the old one or the new one, never part of either."""
    draft = path.with_name(f"{path.name}.new")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    if os.name == "posix":  # there the rename is durable only once the folder is
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
