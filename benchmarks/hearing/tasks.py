"""The model-written requests in benchmarks/data, and what counts as getting one right."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from benchmarks import DATA
from newsdial.text import words

Record = Mapping[str, Any]  # a reply, as the pipe gives it
QUESTIONS = ("confirm", "reprompt")


@dataclass(frozen=True)
class Task:
    split: str
    kind: str
    before: Sequence[str]
    say: str
    act: Sequence[str]
    action: Sequence[str] = ()
    stories: Sequence[str] = ()
    source: str = ""
    position: int = 0
    not_stories: Sequence[str] = ()

    def is_done(self, reply: Record, listed: Sequence[Record]) -> bool:
        """A question is not success, unless it asks which of the right stories is meant."""
        acted = reply["action"] in self.action if self.action else reply["action"] not in QUESTIONS
        return acted and self._has_the_stories(reply["stories"], listed)

    def is_right(self, reply: Record, listed: Sequence[Record]) -> bool:
        return reply["act"] in self.act and self.is_done(reply, listed)

    def is_wrong_story(self, reply: Record, listed: Sequence[Record]) -> bool:
        """Stories that were not wanted, given without asking."""
        if reply["action"] not in ("list", "read", "answer") or not reply["stories"]:
            return False
        if not self.action:
            return reply["act"] not in self.act
        return list(self.action) == ["empty"] or not self._has_the_stories(reply["stories"], listed)

    def _has_the_stories(self, stories: Sequence[Record], listed: Sequence[Record]) -> bool:
        keys = [_key(story) for story in stories]
        placed = [_key(story) for story in listed][self.position - (self.position > 0) :][:1]
        return (
            (not self.stories or any(key in self.stories for key in keys[:1]))
            and (not self.position or (bool(placed) and keys[:1] == placed))
            and (not self.source or (bool(stories) and all(_is_from(story, self.source) for story in stories)))
            and not set(keys) & set(self.not_stories)
        )


def read_tasks(split: str) -> list[Task]:
    lines = (DATA / "requests.jsonl").read_text("utf-8").splitlines()
    return [task for task in (Task(**json.loads(line)) for line in lines) if task.split == split]


def _key(story: Record) -> str:
    link = urlsplit(story["link"])
    return hashlib.sha1((link.netloc + link.path).encode()).hexdigest()[:8]


def _is_from(story: Record, outlet: str) -> bool:
    """The stock loop names an outlet by its feed's file, such as aljazeera-all or nyt-top."""
    name = [word for word in words(outlet) if word != "the"]
    given = [word for word in words(story["source"]) if word != "the"]
    return given == name or given[0] in (name[0], "".join(name), "".join(word[0] for word in name))
