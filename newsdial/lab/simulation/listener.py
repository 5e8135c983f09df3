"""A listener who wants one story, works through an agenda to get it, and gives up when patience runs out."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from newsdial.dialogue import manager
from newsdial.dialogue.addressee import UtteranceKind, classify
from newsdial.dialogue.belief import Belief, goal_of
from newsdial.dialogue.policy import Policy
from newsdial.dialogue.progress import advance
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.dialogue.state import Question, State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.lab.simulation.channel import Channel, NoisyChannel
from newsdial.news.edition import Edition
from newsdial.news.stories import Query, Story
from newsdial.slu.acts import Act, ActType, Slot, SluResult, Variety

_PATIENCE = (4, 8)  # turns; a dialogue without a hitch takes two
_NAMES = 150

Manager = Callable[[TurnContext, SluResult], State]
Channels = Callable[[random.Random], Channel]


def with_belief(policy: Policy) -> Manager:
    return lambda ctx, slu: manager.step(ctx, slu, policy)


def with_top_hypothesis(policy: Policy) -> Manager:
    """Sees only the likeliest reading and its confidence, and remembers no evidence."""
    return lambda ctx, slu: manager.step(
        ctx.with_state(belief=Belief()), replace(slu, readings=slu.readings[:1]), policy
    )


@dataclass(frozen=True)
class Goal:
    request: Act
    story: Story


@dataclass(frozen=True)
class Result:
    success: bool
    turns: int
    wrong_stories: int  # replies that gave stories the listener had not asked for


def goals_in(edition: Edition) -> list[Goal]:
    """For each of today's names, the stories that asking for it would list first."""
    return [
        Goal(Act(ActType.LISTNEWS, (Slot("topic", name.value),)), story)
        for name in edition.names[:_NAMES]
        for story in edition.search(Query((name.value,))).stories[:3]
    ]


def noisy(error_rate: float, goals: Sequence[Goal]) -> Channels:
    """Requests are misheard as other requests for today's news."""
    return partial(NoisyChannel, error_rate, list(dict.fromkeys(goal.request for goal in goals)))


def converse(ctx: TurnContext, system: Manager, goals: Sequence[Goal], channels: Channels, seed: str) -> Result:
    """The seed settles the listener, so every manager can meet the same ones."""
    chance = random.Random(seed)
    goal, patience, channel = chance.choice(goals), chance.randint(*_PATIENCE), channels(chance)
    act, turns, wrong = goal.request, 0, 0
    while turns + wrong < patience:  # sitting through the wrong stories is as tiring as a turn
        kind, slu = classify(channel.hear(act, ctx.state.context), ctx.state)
        state = system(ctx, slu) if kind == UtteranceKind.REQUEST else ctx.state
        reply = state.last_reply.reply if kind == UtteranceKind.REQUEST else Reply(Action.IGNORE)
        ctx, turns = replace(ctx, state=advance(state, Progress(len(state.last_reply.reply.lines)), ctx.now)), turns + 1
        if reply.action == Action.READ and reply.stories == (goal.story,):
            return Result(True, turns, wrong)
        misled = bool(reply.stories) and goal.story not in reply.stories
        wrong += misled
        act = _next_act(goal, ctx.state, misled or reply.action == Action.EMPTY)
    return Result(False, turns, wrong)


def _next_act(goal: Goal, state: State, misled: bool) -> Act:
    """The agenda: answer a question if one was put, pick the story if it is listed, or else ask for it."""
    offered = state.listing.offered if state.listing else ()
    wanted = _number(offered.index(goal.story) + 1) if goal.story in offered else goal.request
    if state.question and (answer := _answer(state.question, wanted)):
        return answer
    return replace(wanted, variety=Variety.CORRECTS) if misled and wanted == goal.request else wanted


def _answer(question: Question, wanted: Act) -> Act | None:
    options = [goal_of(option) for option in question.options]
    if question.kind == "yes_no":
        return Act(ActType.AFFIRM if goal_of(wanted) in options else ActType.NEGATE)
    if wanted.type == ActType.LISTNEWS and goal_of(wanted) in options:
        return _number(options.index(goal_of(wanted)) + 1)
    return None


def _number(order: int) -> Act:
    return Act(ActType.READNEWS, (Slot("order", order),))
