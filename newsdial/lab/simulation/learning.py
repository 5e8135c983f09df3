"""Monte Carlo control over the summary of the belief: each choice is valued by how the dialogues that made it ended."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from newsdial.dialogue.policy import BeliefSummary, Cell, Choice, LearnedPolicy, cell_of
from newsdial.dialogue.turn_context import TurnContext
from newsdial.lab.simulation.listener import Goal, Result, converse, noisy, with_belief

_SUCCESS, _TURN, _WRONG_STORY = 20, -1, -8
_EXPLORATION = 0.3
_ENOUGH_TRIES = 30  # until a choice has been tried this often in a cell, the rules' choice stands
_ERROR_RATES = (0.1, 0.2, 0.3, 0.4)


@dataclass
class _Value:
    tries: int = 0
    mean: float = 0.0

    def add(self, reward: float) -> None:
        self.tries += 1
        self.mean += (reward - self.mean) / self.tries


class _Learner:
    def __init__(self, seed: int) -> None:
        self._values: dict[Cell, dict[Choice, _Value]] = defaultdict(lambda: {choice: _Value() for choice in Choice})
        self._chance = random.Random(seed)
        self._made: list[_Value] = []
        self.best: dict[Cell, Choice] = {}

    def __call__(self, summary: BeliefSummary, /) -> Choice:
        exploring = self._chance.random() < _EXPLORATION
        choice = self._chance.choice(list(Choice)) if exploring else LearnedPolicy(self.best)(summary)
        if exploring:  # what came before is no measure of the policy
            self._made.clear()
        self._made.append(self._values[cell_of(summary)][choice])
        return choice

    def learn(self, result: Result) -> None:
        for value in self._made:
            value.add(reward(result))
        self._made.clear()
        for cell, values in self._values.items():
            if all(value.tries >= _ENOUGH_TRIES for value in values.values()):
                self.best[cell] = max(values, key=lambda choice: values[choice].mean)


def reward(result: Result) -> float:
    return _SUCCESS * result.success + _TURN * result.turns + _WRONG_STORY * result.wrong_stories


def learn_policy(ctx: TurnContext, goals: Sequence[Goal], dialogues: int, seed: int = 0) -> LearnedPolicy:
    learner = _Learner(seed)
    conditions = cycle([noisy(error_rate, goals) for error_rate in _ERROR_RATES])
    for number in range(dialogues):
        learner.learn(converse(ctx, with_belief(learner), goals, next(conditions), f"lesson {seed} {number}"))
    return LearnedPolicy(learner.best)
