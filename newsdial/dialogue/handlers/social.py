"""Help, courtesies, remarks, requests that it cannot meet, and a yes or no that answers no question."""

from dataclasses import replace

from newsdial.dialogue.handlers.lists import list_news
from newsdial.dialogue.handlers.reading import go_deeper
from newsdial.dialogue.nlg import day_and_time, say
from newsdial.dialogue.reply import Action, Reply
from newsdial.dialogue.state import LastReply, State
from newsdial.dialogue.turn_context import Handler, TurnContext
from newsdial.slu.acts import REACTIONS, Act, ActType, Variety


def example_topic(ctx: TurnContext) -> str:
    """A place in today's news. Longer names tend to need a "the"."""
    places = (name.value for name in ctx.edition.names if name.kind == "LOCATION")
    return next((place for place in places if place.istitle() and " " not in place), "science")


def give_help(ctx: TurnContext, act: Act) -> State:
    """What fits the moment; asked twice running, everything else."""
    state = ctx.state
    if state.last_reply.reply.action == Action.HELP:
        moment = "everything"
    elif state.question:
        moment = state.question.kind
    else:
        moment = "start" if state.track is None else "list" if state.track.kind == "list" else "story"
    lines = say(f"help.{moment}", topic=example_topic(ctx), wake=ctx.settings.wake_phrase) + (
        () if moment == "everything" else say("help.again")
    )
    return ctx.tell(Action.HELP, lines, state.question)


def goodbye(ctx: TurnContext, act: Act) -> State:
    return replace(
        ctx.state, last_reply=LastReply(Reply(Action.GOODBYE, say("manners.goodbye"), ends=True)), question=None
    )


def hello(ctx: TurnContext, act: Act) -> State:
    return ctx.tell(Action.HELP, say("manners.hello"))


def reply_with(key: str) -> Handler:
    """A handler that says one phrase, and goes on with whatever was cut into."""
    return lambda ctx, act: ctx.interject(Action.HELP, say(key))


def beyond_news(ctx: TurnContext, act: Act) -> State:
    """A remark, or a request for something that a news reader cannot do."""
    if act.variety in REACTIONS:
        return ctx.interject(Action.ACKNOWLEDGE, say(f"manners.{act.variety}"))
    if act.variety == Variety.EMERGENCY:
        return ctx.with_state(halted=True).tell(Action.ANSWER, say("cannot.emergency"))
    day, time = day_and_time(ctx.now, ctx.now)
    lines = say(f"cannot.{act.variety}", day=day, time=time, year=ctx.now.year)
    if act.variety == Variety.MESSAGES and ctx.state.context.heard == "story":
        lines += say("cannot.but_link")
    return ctx.interject(Action.ANSWER if act.variety == Variety.TIME else Action.IGNORE, lines)


def thanks(ctx: TurnContext, act: Act) -> State:
    return ctx.tell(Action.ANSWER, say("manners.welcome"))


def affirm(ctx: TurnContext, act: Act) -> State:
    """Said over a headline, or after a list of one, "yes" picks that story."""
    state = ctx.state
    if state.track and state.track.kind == "list" and state.story and state.listing:
        if state.interrupted or len(state.listing.page) == 1:
            return go_deeper(ctx, state.story)
        return ctx.tell(Action.CLARIFY, say("choose.which_of_those"))
    if state.last_reply.reply.action in (Action.GREET, Action.HELP) and not state.track:  # both suggest the top stories
        return list_news(ctx, Act(ActType.LISTNEWS))
    return ctx.interject(Action.READ, ()) if state.interrupted else ctx.tell(Action.REPROMPT, say("manners.what_now"))


def negate(ctx: TurnContext, act: Act) -> State:
    listing, question = ctx.state.listing, ctx.state.question
    if question and question.kind == "choice" and listing and listing.wider:
        ctx = ctx.with_state(listing=listing.wider, track=None, story=None, halted=True)
        return ctx.tell(Action.REPROMPT, say("manners.not_those"))
    return ctx.with_state(halted=True).tell(
        Action.REPROMPT, say("manners.all_right" if question else "manners.what_instead")
    )
