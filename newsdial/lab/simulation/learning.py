"""Monte Carlo control over the summary of the belief: each choice is valued by how the dialogues that made it ended.

The policy is the best monotone one: as the belief gets surer it goes from asking again, to checking, to acting.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, cycle, product
from typing import NamedTuple

from newsdial.dialogue.policy import BeliefSummary, Cell, Choice, LearnedPolicy, RulePolicy, cell_of
from newsdial.dialogue.turn_context import TurnContext
from newsdial.lab.simulation.listener import Goal, Result, converse, noisy, with_belief

# Set by hand.
_SUCCESS, _TURN, _WRONG_STORY = 20, -1, -8
_EXPLORATION = 0.3
_ENOUGH_TRIES = 30  # until each choice has been tried this often in a cell, the rules' choice is taken for the best
_IMPROVES_EVERY = 500  # dialogues
_ERROR_RATES = (0.1, 0.2, 0.3, 0.4)
_TENTHS = range(10)


@dataclass
class _Value:
    """The running mean of the returns from one action in one state."""

    tries: int = 0
    mean: float = 0.0

    def add(self, reward: float) -> None:
        self.tries += 1
        self.mean += (reward - self.mean) / self.tries


class _Thresholds(NamedTuple):
    """In tenths of the leader's chance, and the choices that they make in one column of the table."""

    checks_from: int
    acts_from: int
    choices: dict[Cell, Choice]
    worth: float


class _Learner:
    """A policy that sometimes explores, and learns from the end of each dialogue."""

    def __init__(self, seed: int) -> None:
        self._values: dict[Cell, dict[Choice, _Value]] = defaultdict(lambda: {choice: _Value() for choice in Choice})
        self._chance = random.Random(seed)
        self._made: list[_Value] = []
        self.policy = LearnedPolicy({})

    def __call__(self, summary: BeliefSummary, /) -> Choice:
        exploring = self._chance.random() < _EXPLORATION
        choice = self._chance.choice(list(Choice)) if exploring else self.policy(summary)
        if exploring:  # what came before is no measure of the policy
            self._made.clear()
        self._made.append(self._values[cell_of(summary)][choice])
        return choice

    def learn(self, result: Result) -> None:
        for value in self._made:
            value.add(reward(result))
        self._made.clear()

    def improve(self) -> None:
        """With a rival, neither threshold may be lower than with none."""
        choices: dict[Cell, Choice] = {}
        for asked in (0, 1):
            pairs = product(self._columns(0, asked), self._columns(1, asked))
            allowed = ((a, b) for a, b in pairs if a.checks_from <= b.checks_from and a.acts_from <= b.acts_from)
            alone, rivalled = max(allowed, key=lambda pair: pair[0].worth + pair[1].worth)
            choices |= alone.choices | rivalled.choices
        self.policy = LearnedPolicy(choices)

    def _columns(self, rival: int, asked: int) -> list[_Thresholds]:
        cells = [(tenths, rival, asked) for tenths in _TENTHS]
        worths = {cell: self._worths(cell) for cell in cells}
        checks = (Choice.CONFIRM, Choice.OFFER_TWO) if rival else (Choice.CONFIRM,)
        columns = []
        for checks_from, acts_from in combinations_with_replacement(range(len(cells) + 1), 2):
            choices = dict.fromkeys(cells[:checks_from], Choice.ASK_AGAIN) | dict.fromkeys(
                cells[acts_from:], Choice.ACT
            )
            choices |= {cell: max(checks, key=worths[cell].__getitem__) for cell in cells[checks_from:acts_from]}
            worth = sum(worths[cell][choice] for cell, choice in choices.items())
            columns.append(_Thresholds(checks_from, acts_from, choices, worth))
        return columns

    def _worths(self, cell: Cell) -> dict[Choice, float]:
        """Each choice's value, weighted by how often the cell is reached."""
        values = self._values[cell]
        if any(value.tries < _ENOUGH_TRIES for value in values.values()):
            by_rule = RulePolicy()(BeliefSummary(cell[0] / 10, 0.0, cell[2]))
            return {choice: float(choice == by_rule) for choice in Choice}
        visits = sum(value.tries for value in values.values())
        return {choice: visits * value.mean for choice, value in values.items()}


def reward(result: Result) -> float:
    return _SUCCESS * result.success + _TURN * result.turns + _WRONG_STORY * result.wrong_stories


def learn_policy(ctx: TurnContext, goals: Sequence[Goal], dialogues: int, seed: int = 0) -> LearnedPolicy:
    learner = _Learner(seed)
    conditions = cycle([noisy(error_rate, goals) for error_rate in _ERROR_RATES])
    for number in range(1, dialogues + 1):
        learner.learn(converse(ctx, with_belief(learner), goals, next(conditions), f"lesson {seed} {number}"))
        if number % _IMPROVES_EVERY == 0:
            learner.improve()
    return learner.policy
