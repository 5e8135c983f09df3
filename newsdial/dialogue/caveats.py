"""The greeting, and the warning that keeps old or sample news from passing as today's."""

from datetime import timedelta

from newsdial.dialogue.following import mention
from newsdial.dialogue.handlers.manners import example_topic
from newsdial.dialogue.phrases import age, say
from newsdial.dialogue.scene import Lines, Scene
from newsdial.dialogue.state import State

_FRESH = timedelta(hours=3)
_CURRENT = timedelta(days=1)


def caveat(scene: Scene) -> Lines:
    if scene.desk.is_sample:
        return say("caveat.sample")
    newest, refreshed = scene.edition.newest(), scene.desk.refreshed
    if newest and scene.now - newest >= _CURRENT:
        return say("caveat.old", age=age(newest, scene.now))
    if newest and refreshed and scene.now - refreshed >= _FRESH:
        return say("caveat.stale", age=age(refreshed, scene.now))
    return ()


def greet(scene: Scene) -> State:
    if "welcome" in scene.state.hints:
        lines = say("greeting.again")
    else:
        scene = scene.having(hints={**scene.state.hints, "welcome": 1})
        lines = say("greeting.first", topic=example_topic(scene), wake=scene.settings.wake_phrase)
    if scene.desk.is_sample:  # stored news is left out: it is being refreshed, and is judged when it is asked for
        scene, lines = scene.having(warned=True), lines + caveat(scene)
    if scene.state.bookmark:
        lines += say("greeting.bookmark")
    scene, news = mention(scene)
    return scene.tell("greet", lines + news)
