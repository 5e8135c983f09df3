"""The listener's own news: what is followed, muted, saved and subscribed to."""

from dataclasses import replace

from newsdial.dialogue.following import news_on
from newsdial.dialogue.handlers.lists import read_page
from newsdial.dialogue.handlers.reading import article_of
from newsdial.dialogue.phrases import counted, listed, outlet_name, phrase, say
from newsdial.dialogue.scene import Handler, Scene
from newsdial.dialogue.state import Listing, Question, Saved, State
from newsdial.dialogue.subjects import named
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, Slot
from newsdial.text import words

_THIS = (Slot("position", "this"),)


def _topics(scene: Scene, act: Act) -> tuple[str, ...]:
    """What the act names or, for "follow that", what was last asked for."""
    return named(act) or (named(scene.state.request) if scene.state.request else ())


def _less(names: tuple[str, ...], dropped: tuple[str, ...]) -> tuple[str, ...]:
    """A short form, such as a surname, drops the whole name."""
    return tuple(name for name in names if not any(_same(name, other) for other in dropped))


def _same(one: str, other: str) -> bool:
    short, long = sorted((words(one), words(other)), key=len)
    return long[len(long) - len(short) :] == short


def follow(scene: Scene, act: Act) -> State:
    if not (topics := _topics(scene, act)):
        return scene.tell("help", say("follow.what"))
    own, text = scene.state.preferences, listed(topics)
    stories = [story for topic in topics for story in news_on(scene, topic)]
    scene = scene.preferring(
        phrase("follow.undone", topics=text),
        followed=_less(own.followed, topics) + topics,
        muted=_less(own.muted, topics),
    ).having(mentioned=scene.state.mentioned | {story.id for story in stories})
    done = say("follow.done", topics=text)
    if scene.state.interrupted or not named(act):
        return scene.interject("set", done)
    if not stories:
        return scene.tell("set", done + say("follow.later"))
    lines = done + say("follow.now", stories=counted(len(stories), "story")) + say("ask.hear")
    return scene.offer("set", lines, Act("LISTNEWS", act.slots))


def mute(scene: Scene, act: Act) -> State:
    if not (topics := _topics(scene, act)):
        return scene.tell("help", say("mute.what"))
    own, text = scene.state.preferences, listed(topics)
    scene = scene.preferring(
        phrase("mute.undone", topics=text),
        muted=_less(own.muted, topics) + topics,
        followed=_less(own.followed, topics),
    )
    if listing := scene.state.listing:  # numbers that were read out stay; the rest of the list obeys
        later = listing.stories[listing.reached :]
        kept = (story for story in later if not any(scene.edition.matches(story, topic) for topic in topics))
        scene = scene.having(listing=replace(listing, stories=(*listing.offered, *kept)))
    return scene.tell("set", say("mute.done", topics=text))


def drop_from(which: str) -> Handler:
    """A handler that takes topics off the `followed` or the `muted` list."""

    def handler(scene: Scene, act: Act) -> State:
        names: tuple[str, ...] = getattr(scene.state.preferences, which)
        topics = _topics(scene, act)
        if (rest := _less(names, topics)) == names:
            missing = say(f"{which}.absent", topics=listed(topics)) if topics and names else ()
            return scene.tell(
                "empty", missing + say(f"{which}.all" if names else f"{which}.none", topics=listed(names))
            )
        text = listed(_less(names, rest))
        scene = scene.preferring(phrase(f"{which}.restored", topics=text), **{which: rest})
        return scene.interject("set", say(f"{which}.dropped", topics=text))

    return handler


def recite(which: str) -> Handler:
    def handler(scene: Scene, act: Act) -> State:
        names = getattr(scene.state.preferences, which)
        return scene.tell("answer", say(f"{which}.all" if names else f"{which}.none", topics=listed(names)))

    return handler


def save(scene: Scene, story: Story) -> State:
    saved = scene.state.preferences.saved
    if any(kept.story.id == story.id for kept in saved):
        return scene.interject("set", say("saved.already"))
    kept = Saved(story, article_of(scene, story))
    scene, hint = scene.preferring(phrase("saved.undone"), saved=(*saved, kept)).hint("saved")
    return scene.interject("set", tuple(replace(line, story=story) for line in say("saved.done")) + hint)


def unsave(scene: Scene, story: Story) -> State:
    saved = scene.state.preferences.saved
    if (rest := tuple(kept for kept in saved if kept.story.id != story.id)) == saved:
        return scene.tell("empty", say("saved.absent"))
    if not scene.agreed:
        return _ask_first(scene.having(story=story), Act("UNSAVE", _THIS), phrase("saved.erase", title=story.title))
    return scene.preferring(phrase("saved.restored"), saved=rest).tell("set", say("saved.dropped"))


def list_saved(scene: Scene, act: Act) -> State:
    if not (stories := tuple(kept.story for kept in reversed(scene.state.preferences.saved))):
        return scene.tell("empty", say("saved.none"))
    listing = Listing(phrase("subject.saved"), stories)
    return read_page(scene, listing, 0, say("list.opening", subject=listing.subject))


def add_source(scene: Scene, act: Act) -> State:
    outlet, outlets = str(act.value("source") or ""), scene.state.preferences.outlets
    if scene.desk.is_fixed:
        return scene.tell("empty", say("sources.fixed"))
    if outlet in outlets:
        return scene.tell("set", say("sources.already", outlet=outlet_name(outlet)))
    if outlet not in scene.desk.catalogue:
        missing = say("empty.source", outlet=outlet) if outlet else ()
        return scene.tell(
            "empty", missing + say("sources.on_offer", outlets=listed(_less(scene.desk.catalogue, outlets)))
        )
    scene = scene.preferring(phrase("sources.dropped", outlet=outlet_name(outlet)), outlets=(*outlets, outlet))
    return scene.tell("set", say("sources.added", outlet=outlet_name(outlet)))


def drop_source(scene: Scene, act: Act) -> State:
    outlet, outlets = str(act.value("source") or ""), scene.state.preferences.outlets
    if scene.desk.is_fixed:
        return scene.tell("empty", say("sources.fixed"))
    if outlet not in outlets:
        return scene.tell("empty", say("sources.all", outlets=listed(outlets)) if outlets else say("empty.no_news"))
    if not scene.agreed:
        return _ask_first(scene, act, phrase("sources.erase", outlet=outlet_name(outlet)))
    rest = tuple(other for other in outlets if other != outlet)
    scene = scene.preferring(phrase("sources.added", outlet=outlet_name(outlet)), outlets=rest)
    return scene.tell("set", say("sources.dropped", outlet=outlet_name(outlet)))


def list_sources(scene: Scene, act: Act) -> State:
    outlets = scene.state.preferences.outlets or tuple(scene.edition.outlets)
    names = [outlet_name(outlet) for outlet in outlets]
    return scene.tell("answer", say("sources.all", outlets=listed(names)) if names else say("empty.no_news"))


def clear_history(scene: Scene, act: Act) -> State:
    if not scene.agreed:
        return _ask_first(scene, act, phrase("history.erase"))
    return scene.having(heard=frozenset(), bookmark=None, changes=()).tell("set", say("history.erased"))


def undo(scene: Scene, act: Act) -> State:
    if not scene.state.changes:
        return scene.interject("empty", say("undo.nothing"))
    *earlier, last = scene.state.changes
    scene = scene.having(preferences=last.before, changes=tuple(earlier))
    return scene.interject("set", say("undo.done", outcome=last.description))


def _ask_first(scene: Scene, act: Act, deed: str) -> State:
    return scene.tell("confirm", say("ask.sure", deed=deed), Question("yes_no", (act,)))
