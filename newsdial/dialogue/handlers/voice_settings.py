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


def set_speed(ctx: TurnContext, act: Act) -> State:
    if not isinstance(rate := act.value("rate"), int):
        return ctx.interject(Action.ANSWER, say("voice.words_per_minute", value=ctx.settings.words_per_minute))
    return _set(ctx, "words_per_minute", rate)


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
    return ctx.interject(Action.SET, () if ctx.state.interrupted else say(f"voice.{setting}", value=value))


def sleep_timer(ctx: TurnContext, act: Act) -> State:
    if not isinstance(minutes := act.value("minutes"), int):
        return ctx.interject(Action.HELP, say("timer.how_long"))
    state = ctx.interject(
        Action.SET, insist("timer.set", time=counted(minutes, "minute")) if minutes else insist("timer.off")
    )
    return replace(
        state, last_reply=replace(state.last_reply, reply=replace(state.last_reply.reply, sleep_after=60.0 * minutes))
    )
