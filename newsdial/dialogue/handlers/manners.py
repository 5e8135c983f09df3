"""Help, thanks, goodbye, and a yes or no that answers no question."""

from dataclasses import replace

from newsdial.dialogue.handlers.reading import go_deeper
from newsdial.dialogue.phrases import say
from newsdial.dialogue.reply import Reply
from newsdial.dialogue.scene import Scene
from newsdial.dialogue.state import Airing, State
from newsdial.slu.acts import Act


def example_topic(scene: Scene) -> str:
    """A place in today's news. Longer names tend to need a "the"."""
    places = (name.value for name in scene.edition.names if name.kind == "LOCATION")
    return next((place for place in places if place.istitle() and " " not in place), "science")


def give_help(scene: Scene, act: Act) -> State:
    """What fits the moment; asked twice running, everything else."""
    state = scene.state
    if state.airing.reply.action == "help":
        moment = "everything"
    elif state.question:
        moment = state.question.kind
    else:
        moment = "start" if state.track is None else "list" if state.track.kind == "list" else "story"
    lines = say(f"help.{moment}", topic=example_topic(scene), wake=scene.settings.wake_phrase) + (
        () if moment == "everything" else say("help.again")
    )
    return scene.tell("help", lines, state.question)


def goodbye(scene: Scene, act: Act) -> State:
    return replace(scene.state, airing=Airing(Reply("goodbye", say("manners.goodbye"), ends=True)), question=None)


def hello(scene: Scene, act: Act) -> State:
    return scene.tell("help", say("manners.hello"))


def thanks(scene: Scene, act: Act) -> State:
    return scene.tell("answer", say("manners.welcome"))


def affirm(scene: Scene, act: Act) -> State:
    """Said over a headline, or after a list of one, "yes" picks that story."""
    state = scene.state
    if state.track and state.track.kind == "list" and state.story and state.listing:
        if state.interrupted or len(state.listing.page) == 1:
            return go_deeper(scene, state.story)
        return scene.tell("clarify", say("choose.which"))
    return scene.interject("read", ()) if state.interrupted else scene.tell("reprompt", say("manners.what_now"))


def negate(scene: Scene, act: Act) -> State:
    listing, question = scene.state.listing, scene.state.question
    if question and question.kind == "choice" and listing and listing.wider:
        scene = scene.having(listing=listing.wider, track=None, story=None, halted=True)
        return scene.tell("reprompt", say("manners.not_those"))
    return scene.having(halted=True).tell("reprompt", say("manners.all_right" if question else "manners.what_instead"))
