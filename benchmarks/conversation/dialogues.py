"""A folder of dialogues about one edition. Each turn is a line of turns.jsonl, and each listener has a home."""

import json
import pickle
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from newsdial.conversation.conversation import Conversation, Options, open_conversation
from newsdial.slu.acts import Decoder
from newsdial.slu.decoder import load_decoder
from newsdial.text import words

NEXT_DAY = "@next-day"
_MARK = re.compile(r"\[\w+:\s*([^]]*)]")
_PART = re.compile(r"\s*([A-Z_]+(?:\.\w+)?):(.*\w.*)")
_LABEL = re.compile(r"(?:^|\|)\s*[A-Z_]+(?:\.\w+)?:")

Record = dict[str, Any]


def unlabelled(turn: str) -> str:
    """The words of a turn that may be written as LABELS.md describes."""
    return " ".join(_LABEL.sub(" ", _MARK.sub(r"\1", turn)).split())


def parts_of(turn: str) -> list[tuple[str, str]]:
    """The frame and the marked words of each part. Empty if any part has no label."""
    parts = [_PART.fullmatch(part) for part in turn.split("|")]
    return [(part[1], part[2]) for part in parts if part] if all(parts) else []


def labelled_turns(folder: Path) -> Iterator[Record]:
    """A batch that was written without labels has them in labels.txt: on each line, an id and the labelled turn."""
    labels = notes_in(folder / "labels.txt")
    for record in turns_in(folder):
        turn = labels.get(record["id"]) or record["turn"]
        if parts_of(turn) and words(unlabelled(turn)) == words(unlabelled(record["turn"])):
            yield record | {"turn": turn}


def turns_in(folder: Path, name: str = "turns") -> list[Record]:
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text("utf-8").splitlines()]


def notes_in(file: Path) -> dict[str, str]:
    """From lines that each have an id, and then something about that turn."""
    lines = file.read_text("utf-8").splitlines() if file.exists() else []
    return {key: note.strip() for key, _, note in (line.strip().partition(" ") for line in lines) if key}


def start_of(edition: Path) -> datetime:
    return datetime.strptime(edition.name, "%Y-%m-%dT%H%M%z")


@cache
def _decoder() -> Decoder:
    return load_decoder(None)


@contextmanager
def resumed(home: Path, edition: Path, afresh: bool = False) -> Iterator[Conversation]:
    """A listener's conversation where it was left, or `afresh` on the next day. A folder has one store of news."""
    kept, runs = home / "state.pickle", home.parent / "runs"
    if not home.exists():
        runs.mkdir(parents=True, exist_ok=True)
        home.mkdir()
        (home / "runs").symlink_to(runs.resolve())
    now, state = pickle.loads(kept.read_bytes()) if kept.exists() else (start_of(edition), None)
    if afresh:
        now, state = now + timedelta(hours=24), None
    with open_conversation(Options(home, (str(edition),), now=now), _decoder()) as conversation:
        conversation.state = state or conversation.state
        yield conversation
        kept.write_bytes(pickle.dumps((now, conversation.state)))


@contextmanager
def before(folder: Path, record: Record) -> Iterator[Conversation]:
    """A copy of the conversation as it stood when the turn was taken, so that it can be taken another way."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        home = shutil.copytree(folder / "before" / record["id"], name, symlinks=True, dirs_exist_ok=True)
        with resumed(Path(home), Path(record["edition"])) as conversation:
            yield conversation
