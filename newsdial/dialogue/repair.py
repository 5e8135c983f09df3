"""What to say when unsure of what was meant. Each miss in a row gets a different tactic."""

from newsdial.dialogue.handlers.manners import example_topic
from newsdial.dialogue.phrases import listed, phrase, say, templates
from newsdial.dialogue.scene import Scene
from newsdial.dialogue.state import Question, State
from newsdial.dialogue.subjects import about, describe, named, query_for
from newsdial.slu.acts import Act

_LONGEST_ECHO = 80  # characters


def paraphrase(scene: Scene, act: Act) -> str:
    if order := act.value("order"):
        subject = phrase("meaning.number", number=order)
    elif act.type in ("LISTNEWS", "READNEWS", "ASK"):
        subject = describe(act, query_for(act, scene.now)) if named(act) or act.type == "LISTNEWS" else "this story"
    else:
        subject = listed(named(act))
    if f"meaning.{act.type}" in templates():
        return phrase(f"meaning.{act.type}", it=subject).strip()
    return f"{act.type.lower().replace('_', ' ')} {subject}".strip()


def confirm(scene: Scene, act: Act) -> State:
    return scene.tell("confirm", say("ask.confirm", meaning=paraphrase(scene, act)), Question("yes_no", (act,), True))


def offer_two(scene: Scene, first: Act, second: Act) -> State:
    if first.value("order") and second.value("order"):  # numbering these again would give each two numbers
        lines = say("ask.either_number", first=first.value("order"), second=second.value("order"))
        return scene.tell("confirm", lines, Question("choice", (first, second), True))
    lines = say("ask.either", first=paraphrase(scene, first), second=paraphrase(scene, second))
    return scene.tell("confirm", lines, Question("choice", (first, second), True))


def ask_again(scene: Scene, echo: bool = True) -> State:
    scene = scene.having(misses=scene.state.misses + 1, halted=True)
    topic, heard = example_topic(scene), scene.heard
    if scene.state.misses == 1:
        can_echo = echo and not scene.typed and 0 < len(heard) <= _LONGEST_ECHO
        lead = say("miss.heard", heard=heard) if can_echo else say("miss.sorry" if echo else "miss.my_mistake")
        return scene.tell("reprompt", lead + say("miss.again"))
    if scene.state.misses == 2 or scene.typed:
        options = (Act("LISTNEWS"), about(topic), Act("HELP"))
        return scene.tell("reprompt", say("miss.choices", topic=topic), Question("choice", options, True))
    return scene.having(misses=0).tell("reprompt", say("miss.spell"), Question("spelling"))
