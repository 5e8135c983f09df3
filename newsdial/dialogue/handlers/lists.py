"""Finding stories, and reading their headlines a few at a time."""

from collections.abc import Iterable
from dataclasses import replace

from newsdial.dialogue.passages import entry
from newsdial.dialogue.phrases import age, counted, outlet_name, phrase, say
from newsdial.dialogue.scene import Lines, Scene
from newsdial.dialogue.state import Listing, Question, State, Track
from newsdial.dialogue.subjects import describe, incidental, named, query_for, without
from newsdial.news.stories import Query, Story
from newsdial.slu.acts import Act, Slot
from newsdial.text import words

LONGEST = 60


def list_news(scene: Scene, act: Act, lead: Lines = ()) -> State:
    listing = find(scene, act)
    if not listing.stories and (names := incidental(act)):
        return list_news(scene, without(act, *names), lead)
    scene = scene.having(request=act)
    if not listing.stories:
        return nothing_found(scene, act)
    return read_page(scene, listing, 0, lead + say("list.opening", subject=listing.subject))


def find(scene: Scene, act: Act, limit: int = LONGEST) -> Listing:
    query = query_for(act, scene.now)
    asked_for = {words(name) for name in named(act)}
    muted = tuple(name for name in scene.state.preferences.muted if words(name) not in asked_for)
    found = scene.edition.search(replace(query, exclude=query.exclude + muted), limit)
    subject = describe(act, replace(query, topics=found.topics or query.topics))
    return Listing(subject, found.stories, whole=len(found.stories) < limit, topics=query.topics)


def read_page(scene: Scene, listing: Listing, first: int, lead: Lines = ()) -> State:
    scene, track = turn_to(scene, listing, first)
    left = len(listing.stories) - first - scene.settings.list_length
    if left > 0:
        scene, hint = scene.hint("list")
        tail = hint or (say("list.left", count=left) if listing.whole else ())
    else:
        scene, hint = scene.hint("last_page" if len(listing.stories) > 1 else "only_story")
        tail = (say("list.end") if first and listing.whole else ()) + hint
    return scene.play("list", track, lead, tail)


def turn_to(scene: Scene, listing: Listing, first: int) -> tuple[Scene, Track]:
    page = range(first, min(first + scene.settings.list_length, len(listing.stories)))
    lines: Lines = ()
    for index in page:
        story = listing.stories[index]
        lines += entry(story, index + 1, scene.now, outlet_known=outlet_name(story.outlet) in listing.subject)
    listing = replace(listing, page=page, reached=max(listing.reached, page.stop))
    return scene.having(listing=listing, story=listing.stories[first]), Track("list", lines)


def more_headlines(scene: Scene, act: Act) -> State:
    listing = scene.state.listing
    if listing is None:
        return list_news(scene, Act("LISTNEWS"))
    if listing.page.stop >= len(listing.stories):
        return end_of(scene, listing)
    return read_page(scene, listing, listing.page.stop)


def end_of(scene: Scene, listing: Listing) -> State:
    return scene.tell("empty", say("list.no_more" if listing.whole else "list.long_enough"))


def back_to_list(scene: Scene, act: Act) -> State:
    if scene.state.listing is None:
        return list_news(scene, Act("LISTNEWS"))
    listing = scene.state.listing.wider or scene.state.listing
    return read_page(scene, listing, listing.page.start, say("list.opening", subject=listing.subject))


def whats_new(scene: Scene, act: Act) -> State:
    listing = find(scene, act, LONGEST + len(scene.state.heard))
    if not listing.stories:
        return nothing_found(scene, act)
    if not (stories := tuple(unheard(scene, listing.stories))):
        return scene.tell("empty", say("list.all_heard"))
    listing = replace(listing, subject=phrase("subject.unheard"), stories=stories)
    return read_page(scene.having(request=Act("LISTNEWS")), listing, 0, say("list.opening", subject=listing.subject))


def unheard(scene: Scene, stories: Iterable[Story]) -> Iterable[Story]:
    """Another outlet's report of an event that was heard is not new either."""
    heard = scene.state.heard
    fresh = (story for story in stories if story.id not in heard)
    return (story for story in fresh if not heard or heard.isdisjoint(r.id for r in scene.edition.reports(story)))


def nothing_found(scene: Scene, act: Act) -> State:
    """Says why there is nothing, and offers the nearest wider request that has something."""
    query = query_for(act, scene.now)
    if query.outlet and query.outlet not in scene.edition.outlets and not scene.edition.newest(query.outlet):
        return _no_such_outlet(scene, query.outlet)
    if not scene.edition.search(Query(outlet=query.outlet), 1).stories:
        return _no_current_news(scene, query.outlet)
    lines = say("empty.subject", subject=describe(act, query))
    for slot in ("when", "source"):
        wider = without(act, slot)
        if act.value(slot) and named(wider) and (stories := find(scene, wider).stories):
            offer = say(f"empty.other_{slot}", stories=counted(len(stories), "story")) + say("ask.hear")
            return scene.offer("empty", lines + offer, wider)
    scene = scene.having(misses=0 if scene.typed else scene.state.misses + 1)
    if scene.state.misses < 2 or not query.topics:
        return scene.tell("empty", lines)
    return scene.tell("empty", lines + say("miss.maybe_misheard"), Question("spelling"))


def _no_such_outlet(scene: Scene, outlet: str) -> State:
    lines = say("empty.source", outlet=outlet_name(outlet))
    if outlet in scene.state.preferences.outlets:
        return scene.tell("empty", say("empty.source_silent", outlet=outlet_name(outlet)))
    if outlet in scene.desk.catalogue and scene.state.preferences.outlets:
        return scene.offer("empty", lines + say("ask.add"), Act("ADD_SOURCE", (Slot("source", outlet),)))
    return scene.tell("empty", lines)


def _no_current_news(scene: Scene, outlet: str) -> State:
    if newest := scene.edition.newest(outlet):
        key = "empty.outlet_old" if outlet else "empty.all_old"
        return scene.tell("empty", say(key, outlet=outlet_name(outlet), age=age(newest, scene.now)))
    return scene.tell("empty", say("empty.no_news"))
