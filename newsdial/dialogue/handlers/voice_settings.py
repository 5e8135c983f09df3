"""How it sounds. A change takes effect in mid-story."""

from dataclasses import replace
from typing import Any

from newsdial.dialogue.nlg import counted, insist, say
from newsdial.dialogue.reply import Action
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import Handler, TurnContext
from newsdial.language import phrase
from newsdial.settings import RANGES
from newsdial.slu.acts import Act
from newsdial.tts.voices import voice_names


def nudge(setting: str, amount: float) -> Handler:
    """A handler that turns a setting up or down."""
    return lambda ctx, act: _set(ctx, setting, getattr(ctx.settings, setting) + amount)


def set_to(setting: str, slot: str) -> Handler:
    """A handler that gives a setting the number in a slot or, with none, says what it is."""

    def handler(ctx: TurnContext, act: Act) -> State:
        # In "five at a time, not three", one of the numbers is what it already is.
        numbers = [each.value for each in act.slots if each.name == slot and isinstance(each.value, int)]
        if numbers:
            return _set(ctx, setting, max(numbers, key=lambda number: number != getattr(ctx.settings, setting)))
        low, high = RANGES[setting]
        lines = say(f"voice.{setting}", value=getattr(ctx.settings, setting)) + say("voice.range", low=low, high=high)
        return ctx.interject(Action.ANSWER, lines)

    return handler


def set_hints(wanted: bool) -> Handler:
    def handler(ctx: TurnContext, act: Act) -> State:
        ctx = ctx.with_preferences(phrase("voice.undone"), settings=replace(ctx.settings, hints=wanted))
        ctx = ctx.with_state(hints=dict.fromkeys(ctx.state.hints, 0)) if wanted else ctx
        return ctx.interject(Action.SET, say("voice.hints_on" if wanted else "voice.hints_off"))

    return handler


def show_settings(ctx: TurnContext, act: Act) -> State:
    names = ("words_per_minute", "volume", "list_length")
    lines = tuple(line for name in names for line in say(f"voice.{name}", value=getattr(ctx.settings, name)))
    return ctx.interject(Action.ANSWER, lines + say("voice.hints_on" if ctx.settings.hints else "voice.hints_off"))


def _set(ctx: TurnContext, setting: str, wanted: float) -> State:
    low, high = RANGES[setting]
    current = getattr(ctx.settings, setting)
    value = type(current)(min(max(wanted, low), high))
    if value == current != wanted:
        return ctx.interject(Action.EMPTY, say(f"voice.{setting}_{'highest' if wanted > high else 'lowest'}"))
    return _changed(ctx, setting, value)


def other_voice(ctx: TurnContext, act: Act) -> State:
    names = voice_names()
    if len(names) < 2:
        return ctx.interject(Action.EMPTY, say("voice.only_one"))
    current = names.index(ctx.settings.voice) if ctx.settings.voice in names else 0
    return _changed(ctx, "voice", names[(current + 1) % len(names)])


def _changed(ctx: TurnContext, setting: str, value: Any) -> State:
    ctx = ctx.with_preferences(phrase("voice.undone"), settings=replace(ctx.settings, **{setting: value}))
    # In mid-story the change speaks for itself.
    is_audible = ctx.state.interrupted and setting != "list_length"
    return ctx.interject(Action.SET, () if is_audible else say(f"voice.{setting}", value=value))


def sleep_timer(ctx: TurnContext, act: Act) -> State:
    if not isinstance(minutes := act.value("minutes"), int):
        return ctx.interject(Action.HELP, say("timer.how_long"))
    state = ctx.interject(
        Action.SET, insist("timer.set", time=counted(minutes, "minute")) if minutes else insist("timer.off")
    )
    return replace(
        state, last_reply=replace(state.last_reply, reply=replace(state.last_reply.reply, sleep_after=60.0 * minutes))
    )
