"""What to say when unsure of what was meant. Each miss in a row gets a different tactic."""

from newsdial.dialogue.handlers.social import example_topic
from newsdial.dialogue.nlg import listed, say
from newsdial.dialogue.queries import about, describe, named, query_for
from newsdial.dialogue.reply import Action
from newsdial.dialogue.state import Question, State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import phrase, phrases
from newsdial.slu.acts import Act, ActType, Variety

_LONGEST_ECHO = 80  # characters


def paraphrase(ctx: TurnContext, act: Act) -> str:
    """Words that can follow "Do you want"."""
    if order := act.value("order"):
        subject = phrase("meaning.number", number=order)
    elif act.type == ActType.LISTNEWS and act.variety != Variety.FOCUS:
        subject = describe(act, query_for(act, ctx.now))
    elif act.type == ActType.READNEWS and named(act):
        subject = phrase("meaning.story_on", it=listed(named(act)))
    else:
        subject = listed(named(act)) or phrase("meaning.this")
    number = next((slot.value for slot in act.slots if isinstance(slot.value, int)), "")
    key = f"meaning.{act.type}" if act.variety != Variety.FOCUS else "meaning.focus"
    if key in phrases():
        return " ".join(phrase(key, it=subject, number=number).split())
    return phrase("meaning.other", words=act.words or act.type.lower().replace("_", " "))


def confirm(ctx: TurnContext, act: Act) -> State:
    return ctx.tell(Action.CONFIRM, say("ask.confirm", meaning=paraphrase(ctx, act)), Question("yes_no", (act,), True))


def offer_two(ctx: TurnContext, first: Act, second: Act) -> State:
    is_one_number = first.value("order") is not None and first.value("order") == second.value("order")
    if is_one_number or paraphrase(ctx, first) == paraphrase(ctx, second) or f"meaning.{second.type}" not in phrases():
        return confirm(ctx, first)
    if first.value("order") and second.value("order"):  # numbering these again would give each two numbers
        lines = say("ask.either_number", first=first.value("order"), second=second.value("order"))
        return ctx.tell(Action.CONFIRM, lines, Question("choice", (first, second), True))
    lines = say("ask.either", first=paraphrase(ctx, first), second=paraphrase(ctx, second))
    return ctx.tell(Action.CONFIRM, lines, Question("choice", (first, second), True))


def ask_again(ctx: TurnContext, echo: bool = True) -> State:
    ctx = ctx.with_state(misses=ctx.state.misses + 1, halted=True)
    topic, heard = example_topic(ctx), ctx.transcript
    if ctx.state.misses == 1:
        can_echo = echo and not ctx.typed and 0 < len(heard) <= _LONGEST_ECHO
        lead = say("miss.heard", heard=heard) if can_echo else say("miss.sorry" if echo else "miss.my_mistake")
        return ctx.tell(Action.REPROMPT, lead + say("miss.again"))
    if ctx.state.misses == 2 or ctx.typed:
        options = (Act(ActType.LISTNEWS), about(topic), Act(ActType.HELP))
        return ctx.tell(Action.REPROMPT, say("miss.choices", topic=topic), Question("choice", options, True))
    return ctx.with_state(misses=0).tell(Action.REPROMPT, say("miss.spell"), Question("spelling"))
