"""The dialogue manager: a pure step from state and evidence to state and reply."""

from dataclasses import replace

from newsdial.dialogue import repair
from newsdial.dialogue.acts import CHANGES, CONTROLS, HANDLERS, REQUESTS
from newsdial.dialogue.belief import Belief, Scored, goal_of
from newsdial.dialogue.caveats import caveat
from newsdial.dialogue.following import mention
from newsdial.dialogue.grounding import finds_nothing, grounded
from newsdial.dialogue.phrases import say
from newsdial.dialogue.policy import FOR_CHANGES, FOR_CONTROLS, FOR_NOTHING, Choice, Policy, Summary
from newsdial.dialogue.reply import Line, Reply
from newsdial.dialogue.scene import Lines, Scene
from newsdial.dialogue.state import Question, State
from newsdial.dialogue.subjects import in_context, named
from newsdial.errors import Problem
from newsdial.slu.acts import Act, Understanding

_STRAY = 0.5  # speech this likely to be for someone else gets no reply
_MAYBE_STOP = 0.3  # falling silent by mistake costs only a "carry on"
_CERTAIN = 0.9  # any policy acts, so no search need be spent on choosing one
_GO_ON = {"MORE", "DEEPER", "RESUME", "READNEWS"}  # as good as a yes to an offer of news


def step(scene: Scene, understanding: Understanding, policy: Policy) -> tuple[State, Reply]:
    scored = [(reading.act, reading.probability) for reading in understanding.readings]
    if _chance(scored, "NONE") >= _STRAY or not any(act.type in HANDLERS for act, _ in scored):
        return scene.state, Reply("ignore", say("manners.only_news") if scene.typed and scene.heard else ())
    try:
        state = _annotated(scene, _respond(scene, scored, policy))
    except Problem as problem:
        state = scene.having(halted=True).tell("error", (Line(str(problem), opens="paragraph"),))
    return state, state.airing.reply


def _chance(scored: list[Scored], act_type: str) -> float:
    return sum(chance for act, chance in scored if act.type == act_type)


def _respond(scene: Scene, scored: list[Scored], policy: Policy) -> State:
    state, question = scene.state, scene.state.question
    if _chance(scored, "STOP") >= _MAYBE_STOP and state.interrupted:
        return _serve(scene, Act("STOP"))
    if scored[0][0].type == "NEGATE" and (offered := _offered(state)):
        belief = state.belief.refuse(offered, scored[0][1])
        return _after_no(scene.having(belief=belief), policy)
    prior = state.belief if state.asked else Belief()
    if scored[0][0].relation == "corrects":
        prior = prior.refuse(_offered(state), 1)
    evidence = [(_meant(act, state), chance) for act, chance in scored if act.type in HANDLERS]
    belief = prior.observe(grounded(scene, evidence))
    agreed = bool(question and question.kind == "yes_no" and scored[0][0].type == "AFFIRM")
    return _decide(replace(scene.having(belief=belief), agreed=agreed), belief, policy)


def _offered(state: State) -> tuple[Act, ...]:
    """What a "no" would count against: a guess that was put to the listener, or one just acted on."""
    if state.question:
        return state.question.options if state.question.in_doubt else ()
    just_served = state.request and state.airing.reply.action in ("list", "empty")
    return tuple(act for act, _ in state.belief.goals[:1] if just_served and act.type in REQUESTS)


def _after_no(scene: Scene, policy: Policy) -> State:
    belief, question = scene.state.belief.unrefused(), scene.state.question
    if question and question.kind == "choice" and scene.state.misses:  # the fixed choices would only come round again
        return scene.having(misses=0).tell("reprompt", say("manners.lost"))
    if belief.goals and policy(_summary(scene, belief)) != Choice.ASK_AGAIN:
        return repair.confirm(_asking(scene), belief.goals[0][0])
    return repair.ask_again(_asking(scene), echo=False)


def _meant(act: Act, state: State) -> Act:
    """An act as it reads after the last request and the last question."""
    if state.question and (answer := _answer(act, state.question)):
        return answer
    return in_context(act, state.request) if act.type in REQUESTS and named(act) else act


def _answer(act: Act, question: Question) -> Act | None:
    options = question.options
    if question.kind == "yes_no":
        goes_on = act.type in _GO_ON and not act.slots and not question.in_doubt and options[0].type not in CHANGES
        return options[0] if act.type == "AFFIRM" or goes_on else None
    if question.kind != "choice" or act.type not in ("READNEWS", "LISTNEWS"):
        return None
    if not question.in_doubt:  # which story? Only words that point at one answer that
        return replace(act, type=options[0].type) if act.type == "READNEWS" else None
    said = {goal_of(act)}
    if not any(option.value("order") for option in options):
        order = len(options) if act.value("position") == "last" else act.value("order")
        said |= {goal_of(option) for number, option in enumerate(options, 1) if number == order}
    return next((option for option in options if goal_of(option) in said), None)


def _decide(scene: Scene, belief: Belief, policy: Policy) -> State:
    if not belief.goals:
        return repair.ask_again(_asking(scene))
    act = belief.goals[0][0]
    match _policy_for(scene, belief, policy)(_summary(scene, belief)):
        case Choice.ACT:
            return _serve(scene, act)
        case Choice.OFFER_TWO if len(belief.goals) > 1:
            return repair.offer_two(_asking(scene), act, belief.goals[1][0])
        case Choice.ASK_AGAIN:
            return repair.ask_again(_asking(scene))
        case _:
            return repair.confirm(_asking(scene), act)


def _policy_for(scene: Scene, belief: Belief, policy: Policy) -> Policy:
    act, chance = belief.goals[0]
    if act.type not in REQUESTS:
        return FOR_CONTROLS if act.type in CONTROLS else FOR_CHANGES
    return FOR_NOTHING if chance < _CERTAIN and finds_nothing(scene, act) else policy


def _summary(scene: Scene, belief: Belief) -> Summary:
    return Summary(belief.chance(0), belief.chance(1), scene.state.asked)


def _asking(scene: Scene) -> Scene:
    return scene.having(asked=scene.state.asked + 1)


def _serve(scene: Scene, act: Act) -> State:
    if act.type == "REPEAT":  # the question, if there was one, stands
        return HANDLERS[act.type](scene, act)
    state = HANDLERS[act.type](scene, act)
    missed_again = state.misses > scene.state.misses
    return replace(state, asked=0, misses=state.misses if missed_again else 0)


def _annotated(scene: Scene, state: State) -> State:
    """Adds what is owed to the listener: a warning before the news, and followed topics after a story."""
    scene, reply = replace(scene, state=state), state.airing.reply
    before: Lines = ()
    after: Lines = ()
    if reply.stories and not state.warned and (before := caveat(scene)):
        scene = scene.having(warned=True)
    if reply.action == "read" and not state.question:
        scene, after = mention(scene)
    reply = replace(reply, lines=before + reply.lines + after)
    return replace(scene.state, airing=replace(state.airing, reply=reply, lead=state.airing.lead + len(before)))
