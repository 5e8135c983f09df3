"""Recognition errors like Vosk's, drawn from the outcomes of real recognitions in outcomes.tsv."""

import csv
import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Protocol

from newsdial.dialogue.belief import goal_of
from newsdial.slu.acts import Act, ActType, Context, ScoredAct, Slot, SluResult

OUTCOMES = Path(__file__).with_name("outcomes.tsv")  # written by python -m benchmarks.policy measure
_STICKY = 0.55  # the chance that a repeat fares the same way: at 22% errors, 65% of real misses came again
_CONFUSIONS = 2  # how many other things a request sounds like
_OTHER_ACTS = (ActType.NEXT, ActType.REPEAT, ActType.AFFIRM, ActType.NEGATE, ActType.MORE)


@dataclass(frozen=True)
class Outcome:
    fault: str  # "right", or what was wrong with the likeliest reading: "value", "act" or "none"
    first: float
    second: float
    truth: float  # the chance that the right reading had, where it was not the likeliest


@cache
def outcomes(kind: str, right: bool) -> list[Outcome]:
    with OUTCOMES.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"] == kind]
    found = (Outcome(r["outcome"], float(r["first"]), float(r["second"]), float(r["truth"])) for r in rows)
    return [outcome for outcome in found if (outcome.fault == "right") == right]


def measured_error(kind: str) -> float:
    return len(outcomes(kind, False)) / (len(outcomes(kind, False)) + len(outcomes(kind, True)))


class Channel(Protocol):
    """What one listener's words become on their way to the dialogue manager."""

    def hear(self, act: Act, context: Context, /) -> SluResult: ...


class NoisyChannel:
    """Gets that share of requests wrong. Short answers fail less often, in the measured proportion."""

    def __init__(self, error_rate: float, requests: Sequence[Act], chance: random.Random) -> None:
        self._rates = {
            "request": error_rate,
            "answer": error_rate * measured_error("answer") / measured_error("request"),
        }
        self._confusions = chance.sample(requests, _CONFUSIONS + 1)
        self._chance = chance
        self._was_right: dict[Hashable, bool] = {}

    def hear(self, act: Act, context: Context, /) -> SluResult:
        kind, goal = "request" if act.type == ActType.LISTNEWS else "answer", goal_of(act)
        if goal not in self._was_right or self._chance.random() >= _STICKY:
            self._was_right[goal] = self._chance.random() >= self._rates[kind]
        outcome = self._chance.choice(outcomes(kind, self._was_right[goal]))
        mistake, another = self._chance.sample(self._mistakes(act), 2)
        first = {"right": act, "value": mistake, "none": Act(ActType.NONE)}.get(outcome.fault) or self._other_act(act)
        rival = outcome.second if outcome.second > outcome.truth else 0
        readings = (ScoredAct(first, outcome.first), ScoredAct(another, rival), ScoredAct(act, outcome.truth))
        return SluResult("", tuple(reading for reading in readings if reading.probability) or readings[:1])

    def _mistakes(self, act: Act) -> list[Act]:
        if act.type == ActType.LISTNEWS:
            others = [replace(other, variety=act.variety) for other in self._confusions]
            return [other for other in others if goal_of(other) != goal_of(act)][:_CONFUSIONS]
        numbers = [Act(ActType.READNEWS, (Slot("order", order),)) for order in (1, 2, 3)]
        return [number for number in numbers if number != act]

    def _other_act(self, act: Act) -> Act:
        return Act(self._chance.choice([other for other in _OTHER_ACTS if other != act.type]))
