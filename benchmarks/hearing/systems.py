"""The news readers under test, behind one face."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import soundfile

from benchmarks import EDITION, SHARED
from benchmarks.hearing.tasks import Record, Task
from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Conversation, Options, open_conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.slu.acts import Act, ActType, SluResult
from newsdial.sound import Sound

NOW = "2026-08-13T14:00:00Z"


class Reader(Protocol):
    def reset(self) -> None: ...

    def type(self, text: str) -> Record: ...

    def hear(self, sound: Sound) -> Record: ...

    def offers(self, task: Task, listed: Sequence[Record]) -> list[bool]:
        """For each guess in the question just asked, whether it is what the listener wants."""


def begin(reader: Reader, before: Sequence[str]) -> Sequence[Record]:
    """Starts a new conversation with some typed turns, and gives the stories that were last listed in it."""
    reader.reset()
    lists = [reply["stories"] for reply in map(reader.type, before) if reply["action"] in ("list", "clarify")]
    return lists[-1] if lists else ()


@dataclass
class Newsdial:
    conversation: Conversation
    recogniser: NewsRecogniser
    guesses: Sequence[Act] = ()

    def reset(self) -> None:
        self.conversation.reset()

    def type(self, text: str) -> Record:
        return self.answer(Recognition.typed(text))

    def hear(self, sound: Sound) -> Record:
        return self.answer(self.recogniser.recognise(sound, self.conversation.context))

    def offers(self, task: Task, listed: Sequence[Record]) -> list[bool]:
        return [self.would_serve(guess, task, listed) for guess in self.guesses]

    def would_serve(self, act: Act, task: Task, listed: Sequence[Record]) -> bool:
        return task.is_right(self.conversation.record(self.conversation.plan_act(act)), listed)

    def plan(self, recognition: Recognition, understanding: SluResult) -> Record:
        """The reply that it would give; nothing changes."""
        return self.conversation.record(self.conversation.plan(recognition, understanding))

    def answer(self, recognition: Recognition) -> Record:
        turn = self.conversation.answer(recognition)
        self.guesses = turn.after.question.options if turn.after.question else ()
        if turn.reply.action == "set":  # so that a request misheard as "mute" cannot spoil the tasks after it
            self.conversation.commit(self.conversation.plan_act(Act(ActType.UNDO)))
        return self.conversation.record(turn)


@contextmanager
def newsdial(model: Path) -> Iterator[Newsdial]:
    with TemporaryDirectory() as home:
        options = Options(Path(home), (str(EDITION),), now=datetime.fromisoformat(NOW))
        with open_conversation(options) as conversation:
            recogniser = NewsRecogniser.load(model)
            recogniser = recogniser.adapted(conversation.newsroom.edition)
            yield Newsdial(conversation, recogniser)


@dataclass
class Piped:
    process: subprocess.Popen[str]
    recording: Path

    def reset(self) -> None:
        self._ask(reset=True)

    def type(self, text: str) -> Record:
        return self._ask(text=text)

    def hear(self, sound: Sound) -> Record:
        soundfile.write(self.recording, sound.samples, sound.rate)
        return self._ask(audio=str(self.recording))

    def offers(self, task: Task, listed: Sequence[Record]) -> list[bool]:
        return []

    def _ask(self, **request: object) -> Record:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply: Record = json.loads(self.process.stdout.readline())
        return reply


@contextmanager
def stock_loop(model: Path) -> Iterator[Piped]:
    command = [sys.executable, SHARED.parent / "tools" / "stock-loop", "pipe", "--feed", EDITION, "--asr-model", model]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process,
    ):
        yield Piped(process, Path(folder) / "request.wav")
