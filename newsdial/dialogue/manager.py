"""The dialogue manager: a pure step from a state and scored acts to the next state."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from newsdial.dialogue import clarification
from newsdial.dialogue.announcements import caveat, mention
from newsdial.dialogue.belief import Belief, Evidence
from newsdial.dialogue.effects import AwaitNews, FetchArticle, TaskResult
from newsdial.dialogue.evidence import finds_nothing, interpreted, is_on_offer, pooled_by_results
from newsdial.dialogue.nlg import as_lines, say
from newsdial.dialogue.policy import (
    FOR_CHANGES,
    FOR_CONTROLS,
    FOR_NOTHING,
    FOR_QUESTIONS,
    BeliefSummary,
    Choice,
    Policy,
    RulePolicy,
)
from newsdial.dialogue.progress import owing
from newsdial.dialogue.queries import named
from newsdial.dialogue.registry import (
    CHANGES,
    CONTROLS,
    KEEP_WAITING,
    NEED_NAMED_NEWS,
    NEEDS_NEWS,
    REQUESTS,
    handler_of,
)
from newsdial.dialogue.reply import Action
from newsdial.dialogue.sequencing import followed_by, preceded_by
from newsdial.dialogue.state import Question, State, Wait
from newsdial.dialogue.turn_context import TurnContext, waiting_for
from newsdial.errors import Problem
from newsdial.slu.acts import Act, ActType, SluResult, Variety

_ANSWERS = (ActType.AFFIRM, ActType.NEGATE, ActType.READNEWS)
_CERTAIN = 0.9  # any policy acts, so no search need be spent on choosing one


def step(ctx: TurnContext, slu: SluResult, policy: Policy) -> State:
    """The state after a turn that was addressed to newsdial. It holds the reply, and the effects to start."""
    requests = [tuple((each.act, each.probability) for each in readings) for readings in (*slu.earlier, slu.readings)]
    # "Speak up and say that again" is not asking to hear about the volume.
    first, *rest = sorted(
        _after_yes(requests, ctx.state.question), key=lambda evidence: evidence[0][0].type != ActType.REPEAT
    )
    if (question := ctx.state.question) and first[0][0].type in _ANSWERS:
        rest = [*question.rest, *rest]
    greeting, respond = say("manners.greeting") if slu.greets else (), partial(_respond, policy=policy)
    return _concluded(ctx, lambda: preceded_by(greeting, followed_by(ctx, respond(ctx, first), rest, respond)))


def _after_yes(requests: list[Evidence], question: Question | None) -> list[Evidence]:
    """A yes before a request is only a courtesy, unless it answers a question. Then "yes, read it" is one request."""
    if len(requests) == 1 or requests[0][0][0].type != ActType.AFFIRM:
        return requests
    if not (question and question.kind == "yes_no"):
        return requests[1:]
    offered, (following, chance) = question.options[0], requests[1][0]
    if (following.type == offered.type and not named(following)) or chance < RulePolicy.sure:
        return [requests[0], *requests[2:]]
    return requests if offered.type in CHANGES or following.type in CHANGES else requests[1:]


def resume(ctx: TurnContext, wait: Wait, policy: Policy) -> State:
    """Serves the act that was put off, or says again what it is waiting for."""
    if wait.result is None:
        return owing(ctx.tell(Action.WAIT, waiting_for(wait.task)))
    return _concluded(ctx, lambda: _serve_again(ctx, wait, policy))


def with_result(state: State, result: TaskResult) -> State:
    """Hands what a task brought to the act that waits for it, and to the saved story that lacks it."""
    if state.wait and state.wait.task == result.task:
        state = replace(state, wait=replace(state.wait, result=result))
    if result.article and result.task in state.preferences.missing_articles:
        saved = tuple(
            replace(kept, article=result.article) if FetchArticle(kept.story) == result.task else kept
            for kept in state.preferences.saved
        )
        state = replace(state, preferences=replace(state.preferences, saved=saved))
    return state


def _concluded(ctx: TurnContext, respond: Callable[[], State]) -> State:
    """Adds what goes with any reply: a warning before old news, and followed topics after a story."""
    try:
        state = respond()
    except Problem as problem:
        return owing(_failed(ctx, str(problem)))
    if state.question or state.last_reply.start is not None:  # the dialogue has moved on
        state = replace(state, wait=None)
    ctx, reply = replace(ctx, state=state), state.last_reply.reply
    warning = caveat(ctx) if any(line.story for line in reply.lines) and not state.warned else ()
    if reply.action == Action.READ and not state.question:
        ctx, news = mention(ctx)
        ctx = ctx.with_state(last_reply=replace(state.last_reply, reply=replace(reply, lines=reply.lines + news)))
    return owing(replace(ctx.state, warned=state.warned or bool(warning)), warning)


def _failed(ctx: TurnContext, fault: str) -> State:
    return ctx.with_state(halted=True, wait=None).tell(Action.ERROR, as_lines(fault))


def _respond(ctx: TurnContext, scored: Evidence, policy: Policy) -> State:
    state, question = ctx.state, ctx.state.question
    if scored[0][0].type == ActType.NEGATE and (offered := _offered(state)):
        belief = state.belief.refuse(offered, scored[0][1])
        return _after_no(ctx.with_state(belief=belief), policy)
    prior = state.belief if state.asked else Belief()
    if scored[0][0].variety == Variety.CORRECTS:
        prior = prior.refuse(_offered(state), 1)
    evidence = [(interpreted(act, state), chance) for act, chance in scored if not act.needs_no_reply]
    belief = prior.observe(pooled_by_results(ctx, evidence))
    agreed = bool(question and question.kind == "yes_no" and scored[0][0].type == ActType.AFFIRM)
    return _decide(replace(ctx.with_state(belief=belief), agreed=agreed), belief, policy)


def _offered(state: State) -> tuple[Act, ...]:
    """What a "no" would count against: a guess that was put to the listener, or one just acted on."""
    if state.question:
        return state.question.options if state.question.in_doubt else ()
    just_served = state.request and state.last_reply.reply.action in (Action.LIST, Action.EMPTY)
    return tuple(act for act, _ in state.belief.goals[:1] if just_served and act.type in REQUESTS)


def _after_no(ctx: TurnContext, policy: Policy) -> State:
    belief, question = ctx.state.belief.unrefused(), ctx.state.question
    if question and question.kind == "choice" and ctx.state.misses:  # the fixed choices would only come round again
        return ctx.with_state(misses=0).tell(Action.REPROMPT, say("manners.lost"))
    if belief.goals and policy(_summary(ctx, belief)) != Choice.ASK_AGAIN:
        return clarification.confirm(_asking(ctx), belief.goals[0][0])
    return clarification.ask_again(_asking(ctx), echo=False)


def _decide(ctx: TurnContext, belief: Belief, policy: Policy) -> State:
    if not belief.goals:
        return clarification.ask_again(_asking(ctx))
    act = belief.goals[0][0]
    choice = _policy_for(ctx, belief, policy)(_summary(ctx, belief))
    asked = (goal for goal, chance in belief.goals if goal.type == ActType.ASK and chance >= FOR_QUESTIONS.sure)
    if choice != Choice.ACT and ctx.state.story and (question := next(asked, None)):
        return _serve(ctx, question, policy)  # trying to answer is quicker than asking whether to
    match choice:
        case Choice.ACT:
            return _serve(ctx, act, policy)
        case Choice.OFFER_TWO if len(belief.goals) > 1:
            return clarification.offer_two(_asking(ctx), act, belief.goals[1][0])
        case Choice.ASK_AGAIN:
            return clarification.ask_again(_asking(ctx))
        case _:
            return clarification.confirm(_asking(ctx), act)


def _policy_for(ctx: TurnContext, belief: Belief, policy: Policy) -> Policy:
    act, chance = belief.goals[0]
    if act.type == ActType.ASK:  # an answer changes nothing
        return FOR_QUESTIONS
    if act.type not in REQUESTS:
        return FOR_CONTROLS if act.type in CONTROLS else FOR_CHANGES
    return FOR_NOTHING if chance < _CERTAIN and (finds_nothing(ctx, act) or is_on_offer(ctx, act)) else policy


def _summary(ctx: TurnContext, belief: Belief) -> BeliefSummary:
    return BeliefSummary(belief.chance(0), belief.chance(1), ctx.state.asked)


def _asking(ctx: TurnContext) -> TurnContext:
    return ctx.with_state(asked=ctx.state.asked + 1)


def _serve(ctx: TurnContext, act: Act, policy: Policy) -> State:
    ctx = replace(ctx, act=act)
    if act.type == ActType.RESUME and ctx.state.wait:
        return _serve_again(ctx, ctx.state.wait, policy)
    if act.type in (ActType.AFFIRM, ActType.WHERE) and (wait := ctx.state.awaited):
        return ctx.tell(Action.WAIT, waiting_for(wait.task))
    if act.type == ActType.REPEAT:  # the question, if there was one, stands
        return handler_of(act)(ctx, act)
    if act.type not in KEEP_WAITING:
        ctx = ctx.with_state(wait=None)
    if _needs_news(act) and ctx.snapshot.is_overdue and not ctx.result:
        state = ctx.wait_for(AwaitNews())
    else:
        state = handler_of(act)(ctx, act)
    missed_again = state.misses > ctx.state.misses
    return replace(state, asked=0, misses=state.misses if missed_again else 0)


def _needs_news(act: Act) -> bool:
    return act.type in NEEDS_NEWS or (act.type in NEED_NAMED_NEWS and bool(named(act)))


def _serve_again(ctx: TurnContext, wait: Wait, policy: Policy) -> State:
    ctx = ctx.with_state(wait=None, last_reply=wait.cut_into, halted=False)
    if wait.result and wait.result.fault:
        state = _failed(ctx, wait.result.fault)
    else:
        state = _serve(replace(ctx, transcript=wait.transcript, result=wait.result), wait.act, policy)
    return preceded_by(wait.said, followed_by(ctx, state, wait.rest, partial(_respond, policy=policy)))
