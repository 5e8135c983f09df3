"""How real recognition goes wrong: what calibration is judged on, and what a simulated listener imitates."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from benchmarks.hearing.speech import Room, spoken
from benchmarks.hearing.systems import Newsdial, begin
from benchmarks.hearing.tasks import Record, Task
from newsdial.dialogue.belief import Belief, goal_of
from newsdial.sound import Sound

KINDS = ("right", "value", "act", "none")  # what was wrong with the likeliest reading


@dataclass(frozen=True)
class Hearing:
    kind: str  # of the top reading
    goal: Hashable
    confidence: float
    runner_up: float
    truth: float  # the chance that the right reading was given, if it was not the top one
    again: Hearing | None = None  # what came of repeating the request, if it went wrong


def hearing(system: Newsdial, task: Task, voice: str, room: Room) -> Hearing | None:
    """None for a request that is not understood even when typed, or is not for a news reader."""
    listed = begin(system, task.before)
    if task.kind == "other" or not task.is_right(system.type(task.say), listed):
        return None
    listed = begin(system, task.before)
    first = _heard(system, task, listed, spoken(task.say, voice, room))
    if first.kind == "right":
        return first
    return replace(first, again=_heard(system, task, listed, spoken(task.say, voice, room, attempt=1)))


def _heard(system: Newsdial, task: Task, listed: Sequence[Record], sound: Sound) -> Hearing:
    readings = system.conversation.understand(system.recogniser.recognise(sound, system.conversation.context)).readings
    belief = Belief().observe((reading.act, reading.probability) for reading in readings)
    acts = [act for act, _ in belief.goals] or [readings[0].act]
    serves = [system.would_serve(act, task, listed) for act in acts]
    fault = "none" if acts[0].type == "NONE" else "value" if acts[0].type in task.act else "act"
    kind = "right" if serves[0] else fault
    truth = belief.chance(serves.index(True)) if kind != "right" and any(serves) else 0
    return Hearing(kind, goal_of(acts[0]), belief.chance(0), belief.chance(1), truth)
