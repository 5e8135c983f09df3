"""Working out which story the listener means, and asking when more than one would do."""

from dataclasses import replace

from newsdial.dialogue.handlers.lists import find, list_news, nothing_found, read_page, turn_to
from newsdial.dialogue.phrases import counted, say
from newsdial.dialogue.scene import Scene
from newsdial.dialogue.state import Listing, Question, State
from newsdial.dialogue.subjects import named, query_for, without
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, Slot

_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


def chosen(scene: Scene, act: Act) -> tuple[Scene, Story] | State:
    """The story that an act points to, or else the reply that asks for it or says that there is none."""
    if named(act):
        return _by_subject(scene, act)
    listing = scene.state.listing
    order = next((slot for slot in act.slots if slot.name == "order"), None)
    if order is None and act.value("position") in (None, "this") and scene.state.story:
        if act.value("position") or not listing or not _whole_page_heard(scene, listing):
            return scene, scene.state.story
        return ask_which(scene, act, listing, scene.tell("clarify", say("choose.which")))
    if listing is None:
        return list_news(scene, Act("LISTNEWS"))
    if order:
        return _by_number(scene, listing, order)
    page = [listing.stories[index] for index in listing.page]
    others = [story for story in page if story != scene.state.story]
    if act.value("position") == "other" and len(others) != 1:
        return ask_which(scene, act, listing, scene.tell("clarify", say("choose.which")))
    return scene, others[0] if act.value("position") == "other" else page[-1]


def _whole_page_heard(scene: Scene, listing: Listing) -> bool:
    track = scene.state.track
    return bool(track and track.kind == "list" and track.finished and len(listing.page) > 1)


def _by_number(scene: Scene, listing: Listing, order: Slot) -> tuple[Scene, Story] | State:
    index = int(order.value) - 1
    # After four, five and six, "the first one" is number four, while "number one" is still number one.
    if 0 <= index < len(listing.page) and any(word.endswith(_ORDINAL_ENDINGS) for word in order.words.split()):
        index = listing.page[index]
    for candidate in filter(None, (listing, listing.wider)):
        if 0 <= index < candidate.reached:
            return scene.having(listing=candidate), candidate.stories[index]
    return scene.tell("empty", say("choose.no_such_number", number=order.value, last=listing.reached))


def _by_subject(scene: Scene, act: Act) -> tuple[Scene, Story] | State:
    query, listing = query_for(act, scene.now), scene.state.listing
    for heard in filter(None, (listing, listing and listing.wider)):
        telling = [topic for topic in query.topics if topic not in heard.topics]
        stories = scene.edition.among(heard.offered, telling) if telling else heard.offered
        filters = tuple(filter(None, (query.outlet, query.genre)))
        stories = tuple(story for story in stories if all(scene.edition.matches(story, it) for it in filters))
        if len(stories) == 1:
            return scene.having(listing=heard), stories[0]
        if stories and query.topics and not act.value("order"):
            in_order = tuple(story for story in heard.offered if story in stories)
            return _clarify(scene, act, Listing(heard.subject, in_order, wider=heard.wider or heard))
    return _in_all_the_news(scene.having(request=without(act, "order", "position")), act)


def _in_all_the_news(scene: Scene, act: Act) -> tuple[Scene, Story] | State:
    found, topics = find(scene, act), query_for(act, scene.now).topics
    if not found.stories:
        return nothing_found(scene, act)
    if isinstance(order := act.value("order"), int) and 0 < order <= len(found.stories):
        return scene.having(listing=replace(found, page=range(order), reached=order)), found.stories[order - 1]
    if not topics:
        return read_page(scene, found, 0, say("list.opening", subject=found.subject))
    best = scene.edition.among(found.stories, topics)
    if len(best) == 1 or len(found.stories) == 1:
        return scene, (best or found.stories)[0]
    return _clarify(scene, act, replace(found, wider=scene.state.listing and replace(scene.state.listing, wider=None)))


def _clarify(scene: Scene, act: Act, listing: Listing) -> State:
    scene, track = turn_to(scene, listing, 0)
    lead = (
        say("choose.several", stories=counted(len(listing.stories), "story")) if listing.whole else say("choose.many")
    )
    asking = scene.play("clarify", track, lead, say("choose.which"))
    return ask_which(scene, act, asking.listing or listing, asking)


def ask_which(scene: Scene, act: Act, listing: Listing, asking: State) -> State:
    """The answer picks a story for the same act: "save the Sudan story", "which?", "the second" saves it."""
    return replace(asking, question=Question("choice", (Act(act.type),)))
