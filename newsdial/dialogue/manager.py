"""The dialogue manager: a pure step from state and evidence to state and reply."""

from dataclasses import replace

from newsdial.dialogue import clarification
from newsdial.dialogue.announcements import caveat, mention
from newsdial.dialogue.belief import Belief, Scored
from newsdial.dialogue.evidence import finds_nothing, interpreted, pooled_by_results
from newsdial.dialogue.nlg import say
from newsdial.dialogue.policy import FOR_CHANGES, FOR_CONTROLS, FOR_NOTHING, BeliefSummary, Choice, Policy
from newsdial.dialogue.registry import CONTROLS, HANDLERS, REQUESTS
from newsdial.dialogue.reply import Action, Line, Reply
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import Lines, TurnContext
from newsdial.errors import Problem
from newsdial.slu.acts import Act, ActType, SluResult

_STRAY = 0.5  # speech this likely to be for someone else gets no reply
_MAYBE_STOP = 0.3  # falling silent by mistake costs only a "carry on"
_CERTAIN = 0.9  # any policy acts, so no search need be spent on choosing one


def step(ctx: TurnContext, understanding: SluResult, policy: Policy) -> tuple[State, Reply]:
    scored = [(reading.act, reading.probability) for reading in understanding.readings]
    if _chance(scored, ActType.NONE) >= _STRAY or not any(act.type in HANDLERS for act, _ in scored):
        return ctx.state, Reply(Action.IGNORE, say("manners.only_news") if ctx.typed and ctx.transcript else ())
    try:
        state = _annotated(ctx, _respond(ctx, scored, policy))
    except Problem as problem:
        state = ctx.with_state(halted=True).tell(Action.ERROR, (Line(str(problem), opens="paragraph"),))
    return state, state.last_reply.reply


def _chance(scored: list[Scored], act_type: ActType) -> float:
    return sum(chance for act, chance in scored if act.type == act_type)


def _respond(ctx: TurnContext, scored: list[Scored], policy: Policy) -> State:
    state, question = ctx.state, ctx.state.question
    if _chance(scored, ActType.STOP) >= _MAYBE_STOP and state.interrupted:
        return _serve(ctx, Act(ActType.STOP))
    if scored[0][0].type == ActType.NEGATE and (offered := _offered(state)):
        belief = state.belief.refuse(offered, scored[0][1])
        return _after_no(ctx.with_state(belief=belief), policy)
    prior = state.belief if state.asked else Belief()
    if scored[0][0].relation == "corrects":
        prior = prior.refuse(_offered(state), 1)
    evidence = [(interpreted(act, state), chance) for act, chance in scored if act.type in HANDLERS]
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
    match _policy_for(ctx, belief, policy)(_summary(ctx, belief)):
        case Choice.ACT:
            return _serve(ctx, act)
        case Choice.OFFER_TWO if len(belief.goals) > 1:
            return clarification.offer_two(_asking(ctx), act, belief.goals[1][0])
        case Choice.ASK_AGAIN:
            return clarification.ask_again(_asking(ctx))
        case _:
            return clarification.confirm(_asking(ctx), act)


def _policy_for(ctx: TurnContext, belief: Belief, policy: Policy) -> Policy:
    act, chance = belief.goals[0]
    if act.type not in REQUESTS:
        return FOR_CONTROLS if act.type in CONTROLS else FOR_CHANGES
    return FOR_NOTHING if chance < _CERTAIN and finds_nothing(ctx, act) else policy


def _summary(ctx: TurnContext, belief: Belief) -> BeliefSummary:
    return BeliefSummary(belief.chance(0), belief.chance(1), ctx.state.asked)


def _asking(ctx: TurnContext) -> TurnContext:
    return ctx.with_state(asked=ctx.state.asked + 1)


def _serve(ctx: TurnContext, act: Act) -> State:
    if act.type == ActType.REPEAT:  # the question, if there was one, stands
        return HANDLERS[act.type](ctx, act)
    state = HANDLERS[act.type](ctx, act)
    missed_again = state.misses > ctx.state.misses
    return replace(state, asked=0, misses=state.misses if missed_again else 0)


def _annotated(ctx: TurnContext, state: State) -> State:
    """Adds what is owed to the listener: a warning before the news, and followed topics after a story."""
    ctx, reply = replace(ctx, state=state), state.last_reply.reply
    before: Lines = ()
    after: Lines = ()
    if reply.stories and not state.warned and (before := caveat(ctx)):
        ctx = ctx.with_state(warned=True)
    if reply.action == Action.READ and not state.question:
        ctx, after = mention(ctx)
    reply = replace(reply, lines=before + reply.lines + after)
    return replace(
        ctx.state, last_reply=replace(state.last_reply, reply=reply, lead=state.last_reply.lead + len(before))
    )
