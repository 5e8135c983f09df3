"""A listener who makes a request, answers any question about it, and says it again when it goes wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.hearing.speech import TUNING_VOICES, VOICES, Room, spoken
from benchmarks.hearing.systems import Reader, begin
from benchmarks.hearing.tasks import Record, Task, read_tasks

_TURNS = 3


@dataclass(frozen=True)
class Trial:
    task: Task
    voice: str
    first_reply: Record
    right: bool
    wrong_story: bool
    right_in_the_end: bool


def voiced_tasks(split: str) -> Iterator[tuple[Task, str]]:
    """The voices take turns. One of them speaks only the requests that are reported on."""
    voices = VOICES if split == "report" else TUNING_VOICES
    speakable = (task for task in read_tasks(split) if task.kind != "misspelt")
    return ((task, voices[n % len(voices)]) for n, task in enumerate(speakable))


def typed_trial(reader: Reader, task: Task) -> Trial:
    listed = begin(reader, task.before)
    reply = reader.type(task.say)
    right = task.is_right(reply, listed)
    return Trial(task, "", reply, right, task.is_wrong_story(reply, listed), right)


def spoken_trial(reader: Reader, task: Task, voice: str, room: Room) -> Trial:
    listed = begin(reader, task.before)
    first = reply = reader.hear(spoken(task.say, voice, room))
    right = done = task.is_right(first, listed)
    for attempt in range(1, _TURNS):
        if not done:
            answer = _answer(reader.offers(task, listed)) if reply["action"] == "confirm" else ""
            reply = reader.hear(spoken(answer or task.say, voice, room, attempt))
            done = _was_taken(task, reply, listed) if answer else task.is_right(reply, listed)
    return Trial(task, voice, first, right, task.is_wrong_story(first, listed), done)


def _answer(offers: Sequence[bool]) -> str:
    """Nothing if no guess is right: people then say the request again."""
    if not any(offers):
        return ""
    return "yes" if len(offers) == 1 else ("the first one", "the second one")[offers.index(True)]


def _was_taken(task: Task, reply: Record, listed: Sequence[Record]) -> bool:
    return reply["act"] in ("AFFIRM", "READNEWS") and reply["action"] != "ignore" and task.is_done(reply, listed)
