"""A belief over what the listener wants, kept from turn to turn until it is acted on."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Self

from newsdial.dialogue.queries import TOPIC_SLOTS
from newsdial.slu.acts import Act, ActType, Variety
from newsdial.text import words

Scored = tuple[Act, float]
Evidence = tuple[Scored, ...]  # the readings of one request, best first

# Set by hand; benchmarks.policy shows the effect.
_PERSISTENCE = 4.0  # how much likelier a goal is for having been the goal a turn ago
_CARRY = 0.5  # the share of this turn's doubt that falls back on the earlier belief
_AFTER_NO = 0.1  # how much less likely a goal is once refused
_KEPT = 8
_READING = (ActType.READNEWS, ActType.SUMMARY, ActType.DEEPER, ActType.WHOLE)


def goal_of(act: Act) -> Hashable:
    """What an act is after. "Read the Sudan news" and "news about Sudan" are after the same thing."""
    if act.type in (ActType.ASK, ActType.NONE):  # to ask which question was meant would only repeat it
        return act.type
    slots = frozenset(("topic" if s.name in TOPIC_SLOTS else s.name, words(str(s.value))) for s in act.slots)
    variety = Variety.PLAIN if act.variety in (Variety.BARE, Variety.CONTINUES, Variety.CORRECTS) else act.variety
    if act.type in _READING and variety == Variety.PLAIN:
        slots -= {("position", ("this",))}
        return ActType.LISTNEWS if slots else ActType.READNEWS, variety, slots
    return ActType.STOP if act.type == ActType.PAUSE else act.type, variety, slots


@dataclass(frozen=True)
class Belief:
    goals: tuple[Scored, ...] = ()  # likeliest first; what they leave of 1 is "none of these"
    refused: frozenset[Hashable] = frozenset()

    def chance(self, rank: int) -> float:
        return self.goals[rank][1] if rank < len(self.goals) else 0.0

    def observe(self, evidence: Iterable[Scored]) -> Self:
        """Bayes' rule, with the last belief as the prior: uncertain turns that agree add up."""
        heard = _pooled(evidence)
        prior = {goal_of(act): chance for act, chance in self.goals}
        weighed = [(act, chance * self._odds(goal_of(act), prior)) for act, chance in heard]
        doubt = max(0.0, 1 - sum(chance for _, chance in heard))
        total = doubt + sum(weight for _, weight in weighed)
        carried = [(act, chance * doubt * _CARRY) for act, chance in self.goals]
        return type(self)(_pooled((act, weight / total) for act, weight in weighed + carried)[:_KEPT], self.refused)

    def refuse(self, acts: Iterable[Act], certainty: float) -> Self:
        """A "no" counts against what was offered, and so for everything else."""
        offered = {goal_of(act) for act in acts}
        kept = 1 - certainty * (1 - _AFTER_NO)
        lost = sum(chance for act, chance in self.goals if goal_of(act) in offered) * (1 - kept)
        goals = ((act, chance * (kept if goal_of(act) in offered else 1) / (1 - lost)) for act, chance in self.goals)
        return type(self)(_pooled(goals), self.refused | offered)

    def unrefused(self) -> Self:
        return type(self)(tuple(goal for goal in self.goals if goal_of(goal[0]) not in self.refused), self.refused)

    def _odds(self, goal: Hashable, prior: dict[Hashable, float]) -> float:
        return _AFTER_NO if goal in self.refused else 1 + _PERSISTENCE * prior.get(goal, 0)


def _pooled(scored: Iterable[Scored]) -> tuple[Scored, ...]:
    """Sums the acts that share a goal, under the likeliest of them."""
    groups: dict[Hashable, list[Scored]] = defaultdict(list)
    for act, chance in scored:
        if chance > 0:
            groups[goal_of(act)].append((act, chance))
    pooled = ((max(group, key=lambda s: s[1])[0], sum(chance for _, chance in group)) for group in groups.values())
    return tuple(sorted(pooled, key=lambda s: -s[1]))
