"""Several requests in one turn. They are served in order, and their replies are joined."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from newsdial.dialogue.belief import Evidence
from newsdial.dialogue.reply import Action, Lines
from newsdial.dialogue.state import LastReply, State
from newsdial.dialogue.turn_context import TurnContext

Respond = Callable[[TurnContext, Evidence], State]


def followed_by(ctx: TurnContext, first: State, rest: Sequence[Evidence], respond: Respond) -> State:
    """`first` is what one request made of `ctx`. The rest wait if it needs a task done, or an answer."""
    last = first.last_reply
    if not rest:
        return first
    if last.reply.action == Action.WAIT and first.wait:
        return replace(first, wait=replace(first.wait, rest=tuple(rest)))
    if last.reply.action in (Action.CONFIRM, Action.CLARIFY) and first.question:
        return replace(first, question=replace(first.question, rest=tuple(rest)))
    # If it only goes back into what was cut into, that is left for the last request to do.
    goes_back = last.start is not None and first.track is ctx.state.track
    lines = tuple(line for line in last.reply.lines[: last.lead if goes_back else None] if not line.is_prompt)
    between = replace(first, question=None, last_reply=last if goes_back else LastReply(last.reply))
    ctx = replace(ctx, state=between, result=None, agreed=False)
    state = preceded_by(lines, followed_by(ctx, respond(ctx, rest[0]), rest[1:], respond))
    return _with_what_lasts(state, last, keeps_place=not goes_back and state.track is first.track)


def preceded_by(lines: Lines, state: State) -> State:
    last = state.last_reply
    lines = tuple(replace(line, is_earlier=True) for line in lines if line not in last.reply.lines)
    if last.reply.action == Action.WAIT and state.wait:  # what must be heard is owed, and the rest comes afterwards
        said = tuple(line for line in lines if not line.must_hear) + state.wait.said
        state, lines = replace(state, wait=replace(state.wait, said=said)), tuple(x for x in lines if x.must_hear)
    if not lines:
        return state
    reply = replace(last.reply, lines=lines + last.reply.lines)
    return replace(state, last_reply=LastReply(reply, last.lead + len(lines), last.start))


def _with_what_lasts(state: State, earlier: LastReply, keeps_place: bool) -> State:
    """The earlier reply's timer and goodbye stand, and its track is followed unless a later one has its own."""
    last = state.last_reply
    timer = earlier.reply.sleep_after if last.reply.sleep_after is None else last.reply.sleep_after
    last = replace(last, reply=replace(last.reply, sleep_after=timer, ends=last.reply.ends or earlier.reply.ends))
    if keeps_place and last.start is None and earlier.start is not None and last.reply.action != Action.WAIT:
        lead = sum(not line.is_prompt for line in earlier.reply.lines[: earlier.lead])
        last = replace(last, lead=lead, start=earlier.start)
    return replace(state, last_reply=last)
