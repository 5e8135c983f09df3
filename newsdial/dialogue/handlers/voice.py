"""How it sounds. A change takes effect in mid-story."""

from dataclasses import replace
from typing import Any

from newsdial.dialogue.phrases import counted, phrase, say
from newsdial.dialogue.scene import Handler, Scene
from newsdial.dialogue.state import State
from newsdial.settings import RANGES
from newsdial.slu.acts import Act
from newsdial.tts.voices import voice_names


def nudge(setting: str, amount: float) -> Handler:
    """A handler that turns a setting up or down."""
    return lambda scene, act: _set(scene, setting, getattr(scene.settings, setting) + amount)


def set_speed(scene: Scene, act: Act) -> State:
    if not isinstance(rate := act.value("rate"), int):
        return scene.interject("answer", say("voice.words_per_minute", value=scene.settings.words_per_minute))
    return _set(scene, "words_per_minute", rate)


def _set(scene: Scene, setting: str, wanted: float) -> State:
    low, high = RANGES[setting]
    current = getattr(scene.settings, setting)
    value = type(current)(min(max(wanted, low), high))
    if value == current != wanted:
        return scene.interject("empty", say(f"voice.{setting}_{'highest' if wanted > high else 'lowest'}"))
    return _changed(scene, setting, value)


def other_voice(scene: Scene, act: Act) -> State:
    names = voice_names()
    if len(names) < 2:
        return scene.interject("empty", say("voice.only_one"))
    current = names.index(scene.settings.voice) if scene.settings.voice in names else 0
    return _changed(scene, "voice", names[(current + 1) % len(names)])


def _changed(scene: Scene, setting: str, value: Any) -> State:
    scene = scene.preferring(phrase("voice.undone"), settings=replace(scene.settings, **{setting: value}))
    # In mid-story the change speaks for itself.
    return scene.interject("set", () if scene.state.interrupted else say(f"voice.{setting}", value=value))


def sleep_timer(scene: Scene, act: Act) -> State:
    if not isinstance(minutes := act.value("minutes"), int):
        return scene.interject("help", say("timer.how_long"))
    state = scene.interject("set", say("timer.set", time=counted(minutes, "minute")) if minutes else say("timer.off"))
    return replace(state, airing=replace(state.airing, reply=replace(state.airing.reply, sleep_after=60.0 * minutes)))
