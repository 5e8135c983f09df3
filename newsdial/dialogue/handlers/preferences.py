"""The listener's own news: what is followed, muted, saved and subscribed to."""

from dataclasses import replace

from newsdial.dialogue.announcements import news_on
from newsdial.dialogue.effects import FetchArticle, ForgetFetched
from newsdial.dialogue.focus import points_at_a_person, subject_in_focus
from newsdial.dialogue.handlers.lists import open_list
from newsdial.dialogue.handlers.reference_resolution import on_story
from newsdial.dialogue.nlg import about_story, counted, full_stopped, insist, insist_on, listed, outlet_name, say
from newsdial.dialogue.queries import named
from newsdial.dialogue.reply import Action, Lines
from newsdial.dialogue.state import Listing, Question, Saved, State
from newsdial.dialogue.turn_context import Handler, TurnContext
from newsdial.language import phrase, word_set
from newsdial.news.stories import Query, Story
from newsdial.slu.acts import Act, ActType, Slot
from newsdial.text import holds, words

_SEPARATORS = word_set("dialogue.separators")
_PLAIN_TOPIC = 2  # words
_THIS = (Slot("position", "this"),)


def _topics(ctx: TurnContext, act: Act) -> tuple[str, ...]:
    """What the act names or, for "follow that", what is in focus. "Football in Wales" is one topic, and not two."""
    names = named(act)
    if len(names) > 1 and not act.value("source") and _SEPARATORS.isdisjoint(act.words.split()[1:]):
        return (" ".join(names),)
    if names:
        return names
    if subject := subject_in_focus(ctx, act):
        return (subject,)
    return named(ctx.state.request) if ctx.state.request and not points_at_a_person(act) else ()


def _is_doubtful(ctx: TurnContext, act: Act) -> bool:
    """Several words that no story has together may well hold a stray one, and would be kept for good."""
    is_open = any(slot.name == "topic" for slot in act.slots)
    long = (topic for topic in _topics(ctx, act) if len(words(topic)) > _PLAIN_TOPIC)
    return is_open and not ctx.agreed and any(not ctx.edition.search(Query((topic,)), 1).stories for topic in long)


def _less(names: tuple[str, ...], dropped: tuple[str, ...]) -> tuple[str, ...]:
    """A short form, such as a surname, drops the whole name."""
    return tuple(name for name in names if not any(_same(name, other) for other in dropped))


def _same(one: str, other: str) -> bool:
    short, long = sorted((words(one), words(other)), key=len)
    return long[len(long) - len(short) :] == short


def _put_on(ctx: TurnContext, which: str, topics: tuple[str, ...], off: str) -> tuple[TurnContext, Lines]:
    """Nothing can be both `followed` and `muted`. Gives the words for all that changed."""
    on_list, off_list = getattr(ctx.state.preferences, which), getattr(ctx.state.preferences, off)
    added = tuple(topic for topic in topics if words(topic) not in map(words, on_list))
    dropped = tuple(name for name in off_list if words(name) in map(words, topics))
    done, undone = insist(f"{which}.added", topics=listed(topics)), []
    if added:
        undone.append(phrase(f"{which}.undone", topics=listed(added)))
    if dropped:
        done += insist(f"{off}.dropped", topics=listed(dropped))
        undone.append(phrase(f"{off}.restored", topics=listed(dropped)))
    if not undone:
        return ctx, done
    kept = tuple(name for name in off_list if name not in dropped)
    return ctx.with_preferences(" ".join(undone), **{which: on_list + added, off: kept}), done


def follow(ctx: TurnContext, act: Act) -> State:
    if not (topics := _topics(ctx, act)):
        return ctx.tell(Action.HELP, say("follow.what"))
    if _is_doubtful(ctx, act):
        return ctx.offer(Action.CONFIRM, say("ask.confirm", meaning=phrase("meaning.FOLLOW", it=listed(topics))), act)
    stories = [story for topic in topics for story in news_on(ctx, topic)]
    ctx, done = _put_on(ctx, "followed", topics, off="muted")
    ctx = ctx.with_state(mentioned=ctx.state.mentioned | {story.id for story in stories})
    if ctx.state.interrupted or not named(act):
        return ctx.interject(Action.SET, done)
    if not stories:
        return ctx.tell(Action.SET, done + say("follow.later"))
    lines = done + say("follow.now", stories=counted(len(stories), "story")) + say("ask.hear")
    return ctx.offer(Action.SET, lines, Act(ActType.LISTNEWS, act.slots))


def mute(ctx: TurnContext, act: Act) -> State:
    if not (topics := _topics(ctx, act)):
        return ctx.tell(Action.HELP, say("mute.what"))
    if _is_doubtful(ctx, act):
        return ctx.offer(Action.CONFIRM, say("ask.confirm", meaning=phrase("meaning.MUTE", it=listed(topics))), act)
    if set(topics) <= set(ctx.state.preferences.muted):  # "unmute" is easily heard as "and mute"
        lines = say("mute.already", topics=listed(topics)) + say("ask.unmute")
        return ctx.offer(Action.SET, lines, replace(act, type=ActType.UNMUTE))
    ctx, done = _put_on(ctx, "muted", topics, off="followed")
    if listing := ctx.state.listing:  # numbers that were read out stay; the rest of the list obeys
        later = listing.stories[listing.reached :]
        kept = (story for story in later if not any(ctx.edition.matches(story, topic) for topic in topics))
        ctx = ctx.with_state(listing=replace(listing, stories=(*listing.offered, *kept)))
    return ctx.tell(Action.SET, done)


def drop_from(which: str) -> Handler:
    """A handler that takes topics off the `followed` or the `muted` list."""

    def handler(ctx: TurnContext, act: Act) -> State:
        names: tuple[str, ...] = getattr(ctx.state.preferences, which)
        topics = names if act.value("position") == "all" else _topics(ctx, act)
        if _less(names, topics) == names and len(alike := [n for n in names if any(holds(n, t) for t in topics)]) == 1:
            topics = (alike[0],)  # "stop following the siege", when it is "West Bank siege talks"
        if (rest := _less(names, topics)) == names:
            missing = say(f"{which}.absent", topics=listed(topics)) if topics and names else ()
            return ctx.tell(
                Action.EMPTY, missing + say(f"{which}.all" if names else f"{which}.none", topics=listed(names))
            )
        text = listed(_less(names, rest))
        ctx = ctx.with_preferences(phrase(f"{which}.restored", topics=text), **{which: rest})
        return ctx.interject(Action.SET, insist(f"{which}.dropped", topics=text))

    return handler


def recite(which: str) -> Handler:
    def handler(ctx: TurnContext, act: Act) -> State:
        names = getattr(ctx.state.preferences, which)
        return ctx.tell(Action.ANSWER, say(f"{which}.all" if names else f"{which}.none", topics=listed(names)))

    return handler


def save(ctx: TurnContext, story: Story) -> State:
    saved = ctx.state.preferences.saved
    if any(kept.story.id == story.id for kept in saved):
        return ctx.interject(Action.SET, say("saved.already"))
    if (article := ctx.article(story)) is None:  # saving never waits, or the next request would cancel it
        ctx = ctx.with_effect(FetchArticle(story))
    kept = Saved(story, article or ())
    ctx, hint = ctx.with_preferences(phrase("saved.undone"), saved=(*saved, kept)).hint("saved")
    is_current = story == ctx.state.story and not ctx.state.has_heard_a_page
    done = insist("saved.done") if is_current else insist("saved.named", title=full_stopped(story.title))
    return ctx.interject(Action.SET, about_story(story, done) + hint)


def unsave(ctx: TurnContext, act: Act) -> State:
    """A description is tried on the saved stories, and not on the news."""
    stories = tuple(kept.story for kept in reversed(ctx.state.preferences.saved))
    if not stories:
        return ctx.tell(Action.EMPTY, say("saved.none"))
    if act.value("position") == "all":
        if not ctx.agreed:
            return _ask_first(ctx, act, phrase("saved.erase_all", stories=counted(len(stories), "story")))
        return ctx.with_preferences(phrase("saved.all_restored"), saved=()).tell(Action.SET, insist("saved.dropped"))
    if named(act):
        ctx = ctx.with_state(listing=Listing(phrase("subject.saved"), stories, range(len(stories)), len(stories)))
    return on_story(_unsave)(ctx, act)


def _unsave(ctx: TurnContext, story: Story) -> State:
    saved = ctx.state.preferences.saved
    if (rest := tuple(kept for kept in saved if kept.story.id != story.id)) == saved:
        return ctx.tell(Action.EMPTY, say("saved.absent"))
    if not ctx.agreed:
        return _ask_first(
            ctx.with_state(story=story), Act(ActType.UNSAVE, _THIS), phrase("saved.erase", title=story.title)
        )
    return ctx.with_preferences(phrase("saved.restored"), saved=rest).tell(Action.SET, insist("saved.dropped"))


def list_saved(ctx: TurnContext, act: Act) -> State:
    if not (stories := tuple(kept.story for kept in reversed(ctx.state.preferences.saved))):
        return ctx.tell(Action.EMPTY, say("saved.none"))
    return open_list(ctx, Listing(phrase("subject.saved"), stories))


def add_source(ctx: TurnContext, act: Act) -> State:
    outlet, outlets = str(act.value("source") or ""), ctx.state.preferences.outlets
    if ctx.news.is_fixed:
        return ctx.tell(Action.EMPTY, say("sources.fixed"))
    if outlet in outlets:
        return ctx.tell(Action.SET, say("sources.already", outlet=outlet_name(outlet)))
    if outlet not in ctx.news.catalogue:
        missing = say("empty.source", outlet=outlet) if outlet else ()
        return ctx.tell(
            Action.EMPTY, missing + say("sources.on_offer", outlets=listed(_less(ctx.news.catalogue, outlets)))
        )
    ctx = ctx.with_preferences(phrase("sources.dropped", outlet=outlet_name(outlet)), outlets=(*outlets, outlet))
    return ctx.tell(Action.SET, insist("sources.added", outlet=outlet_name(outlet)))


def drop_source(ctx: TurnContext, act: Act) -> State:
    outlet, outlets = str(act.value("source") or ""), ctx.state.preferences.outlets
    if ctx.news.is_fixed:
        return ctx.tell(Action.EMPTY, say("sources.fixed"))
    if outlet not in outlets:
        return ctx.tell(Action.EMPTY, say("sources.all", outlets=listed(outlets)) if outlets else say("empty.no_news"))
    if not ctx.agreed:
        return _ask_first(ctx, act, phrase("sources.erase", outlet=outlet_name(outlet)))
    rest = tuple(other for other in outlets if other != outlet)
    ctx = ctx.with_preferences(phrase("sources.added", outlet=outlet_name(outlet)), outlets=rest)
    return ctx.tell(Action.SET, insist("sources.dropped", outlet=outlet_name(outlet)))


def list_sources(ctx: TurnContext, act: Act) -> State:
    outlets = ctx.state.preferences.outlets or tuple(ctx.edition.outlets)
    names = [outlet_name(outlet) for outlet in outlets]
    return ctx.tell(Action.ANSWER, say("sources.all", outlets=listed(names)) if names else say("empty.no_news"))


def clear_history(ctx: TurnContext, act: Act) -> State:
    if not ctx.agreed:
        return _ask_first(ctx, act, phrase("history.erase"))
    if ctx.state.track and ctx.state.track.kind == "recording":
        ctx = ctx.with_state(track=None)
    return (
        ctx.with_effect(ForgetFetched())
        .with_state(heard={}, history=(), bookmark=None, briefing=None, changes=())
        .tell(Action.SET, insist("history.erased"))
    )


def undo(ctx: TurnContext, act: Act) -> State:
    if not ctx.state.changes:
        return ctx.interject(Action.EMPTY, say("undo.nothing"))
    *earlier, last = ctx.state.changes
    ctx = ctx.with_state(preferences=last.undo(ctx.state.preferences), changes=tuple(earlier))
    return ctx.interject(Action.SET, insist("undo.done") + insist_on(last.undone))


def _ask_first(ctx: TurnContext, act: Act, deed: str) -> State:
    return ctx.tell(Action.CONFIRM, say("ask.sure", deed=deed), Question("yes_no", (act,)))
