"""Finding stories, and reading their headlines a few at a time."""

from collections.abc import Mapping
from dataclasses import replace

from newsdial.dialogue.nlg import age, counted, entry, listed, outlet_name, say
from newsdial.dialogue.queries import TOPIC_SLOTS, describe, incidental, named, query_for, without
from newsdial.dialogue.reply import Action, Lines
from newsdial.dialogue.state import Listing, Question, State, Track
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import phrase
from newsdial.news.stories import Query
from newsdial.slu.acts import Act, ActType, Slot
from newsdial.text import words

LONGEST = 60
_LONGEST_PAGE = 20


def list_news(ctx: TurnContext, act: Act, lead: Lines = ()) -> State:
    act = with_author(ctx, act)
    listing = find(ctx, act)
    if not listing.stories and (names := incidental(act)):
        return list_news(ctx, without(act, *names), lead)
    if not listing.stories and "or" in act.words.split() and (counts := _each_alone(ctx, act)):
        return list_news(ctx, next(iter(counts)), lead)
    ctx = ctx.with_state(request=without(act, "count"))
    if not listing.stories:
        return nothing_found(ctx, act)
    size = min(int(act.value("count") or 0), _LONGEST_PAGE)
    return read_page(ctx, listing, 0, lead + say("list.opening", subject=listing.subject), size)


def open_list(ctx: TurnContext, listing: Listing) -> State:
    return read_page(ctx, listing, 0, say("list.opening", subject=listing.subject))


def with_author(ctx: TurnContext, act: Act) -> Act:
    """A name that is in the bylines, and in no story, is an author. One after "by" that is an outlet is not."""

    def settled(slot: Slot) -> Slot:
        value = str(slot.value)
        if slot.name not in ("author", "person", "topic", "source") or value in ctx.edition.outlets:
            return slot
        author = ctx.edition.author_called(value, loosely=slot.name == "author")
        if author and (slot.name == "author" or not ctx.edition.search(Query((value,)), 1).stories):
            return replace(slot, name="author", value=author)
        return replace(slot, value=value.title()) if slot.name == "author" and value.islower() else slot

    return replace(act, slots=tuple(map(settled, act.slots)))


def find(ctx: TurnContext, act: Act, limit: int = LONGEST, heard: Mapping[str, str] | None = None) -> Listing:
    """What is muted is left out, unless it was asked for or nothing else fits. So is the news in what was `heard`."""
    query = replace(query_for(act, ctx.now), heard=heard or {})
    asked_for = {words(name) for name in named(act)}
    muted = tuple(name for name in ctx.state.preferences.muted if words(name) not in asked_for)
    found = ctx.edition.search(replace(query, exclude=query.exclude + muted), limit)
    if muted and named(act) and not found.stories and not heard:
        found = ctx.edition.search(query, limit)
    subject = describe(act, replace(query, topics=found.topics or query.topics))
    return Listing(subject, found.stories, whole=len(found.stories) < limit, topics=query.topics)


def read_page(ctx: TurnContext, listing: Listing, first: int, lead: Lines = (), size: int = 0) -> State:
    size = size or ctx.settings.list_length
    ctx, track = turn_to(ctx, listing, first, size)
    if (left := len(listing.stories) - first - size) > 0:
        ctx, hint = ctx.hint("list")
        tail = hint or (say("list.left", count=left) if listing.whole else ())
    else:
        ctx, hint = ctx.hint("last_page" if len(listing.stories) > 1 else "only_story")
        tail = (say("list.end") if first and listing.whole else ()) + hint
    return ctx.play(Action.LIST, track, lead, tail)


def turn_to(ctx: TurnContext, listing: Listing, first: int, size: int) -> tuple[TurnContext, Track]:
    page = range(first, min(first + size, len(listing.stories)))
    lines: Lines = ()
    for index in page:
        story = listing.stories[index]
        lines += entry(story, index + 1, ctx.now, outlet_known=outlet_name(story.outlet) in listing.subject)
    listing = replace(listing, page=page, reached=max(listing.reached, page.stop))
    offered = tuple(dict.fromkeys((*listing.stories[first : page.stop], *ctx.state.offered)))[:_LONGEST_PAGE]
    return ctx.with_state(listing=listing, offered=offered, story=listing.stories[first]), Track("list", lines)


def more_headlines(ctx: TurnContext, act: Act) -> State:
    listing = ctx.state.listing
    if listing is None:
        return list_news(ctx, Act(ActType.LISTNEWS))
    if listing.page.stop >= len(listing.stories):
        return end_of(ctx, listing)
    return read_page(ctx, listing, listing.page.stop, size=min(int(act.value("count") or 0), _LONGEST_PAGE))


def end_of(ctx: TurnContext, listing: Listing) -> State:
    return ctx.tell(Action.EMPTY, say("list.no_more" if listing.whole else "list.long_enough"))


def back_to_list(ctx: TurnContext, act: Act) -> State:
    if ctx.state.listing is None:
        return list_news(ctx, Act(ActType.LISTNEWS))
    listing = ctx.state.listing.wider or ctx.state.listing
    return read_page(ctx, listing, listing.page.start, say("list.opening", subject=listing.subject))


def whats_new(ctx: TurnContext, act: Act) -> State:
    """A time is where the news starts: "since yesterday" runs on to now."""
    subject = without(act, "when")
    if not (everything := find(ctx, subject)).stories:
        return nothing_found(ctx, subject)
    since = query_for(act, ctx.now).since
    listing = find(ctx, subject, heard=ctx.state.heard)
    if not (stories := tuple(story for story in listing.stories if story.published >= (since or story.published))):
        key = "list.nothing_new" if named(act) or since else "list.all_heard"
        return ctx.tell(Action.EMPTY, say(key, subject=everything.subject))
    title = phrase("subject.unheard_on", subject=everything.subject) if named(act) else phrase("subject.unheard")
    listing = replace(listing, subject=title, stories=stories)
    return open_list(ctx.with_state(request=Act(ActType.LISTNEWS, subject.slots)), listing)


def as_run(ctx: TurnContext, subject: str, lines: Lines, lead: Lines = (), tail: Lines = ()) -> State:
    """Plays lines from several stories, which can then be picked as from a list."""
    stories = tuple(dict.fromkeys(line.story for line in lines if line.story))
    listing = Listing(subject, stories, range(len(stories))[:3], len(stories))
    return ctx.with_state(listing=listing).play(Action.READ, Track("run", lines), lead, tail)


def nothing_found(ctx: TurnContext, act: Act) -> State:
    """Says why there is nothing, and offers the nearest wider request that has something."""
    query = query_for(act, ctx.now)
    if query.outlet and query.outlet not in ctx.edition.outlets and not ctx.edition.newest(query.outlet):
        return _no_such_outlet(ctx, query.outlet)
    if not ctx.edition.search(Query(outlet=query.outlet), 1).stories:
        return _no_current_news(ctx, query.outlet)
    if not named(act) and ctx.edition.search(query, 1).stories:
        return ctx.tell(Action.EMPTY, say("empty.all_muted"))
    if query.topics and (then := ctx.edition.last_mention(query.topics)):
        return ctx.tell(Action.EMPTY, say("empty.topic_old", topics=listed(query.topics), age=age(then, ctx.now)))
    lines = say("empty.subject", subject=describe(act, query))
    for slot in ("when", "source", "author"):
        wider = without(act, slot)
        if act.value(slot) and named(wider) and (stories := find(ctx, wider).stories):
            offer = say(f"empty.other_{slot}", stories=counted(len(stories), "story")) + say("ask.hear")
            return ctx.offer(Action.EMPTY, lines + offer, wider)
    counts = _each_alone(ctx, act)
    if narrowest := min(counts, key=counts.__getitem__, default=None):
        offer = say("empty.other_topic", stories=counted(counts[narrowest], "story"), topic=narrowest.slots[0].value)
        return ctx.offer(Action.EMPTY, lines + offer + say("ask.hear"), narrowest)
    ctx = ctx.with_state(misses=0 if ctx.typed else ctx.state.misses + 1)
    if ctx.state.misses < 2 or not query.topics:
        return ctx.tell(Action.EMPTY, lines)
    return ctx.tell(Action.EMPTY, lines + say("miss.maybe_misheard"), Question("spelling"))


def _each_alone(ctx: TurnContext, act: Act) -> dict[Act, int]:
    """For a request with several topics: each that has stories, as a request of its own, with their number."""
    singles = [Act(ActType.LISTNEWS, (slot,)) for slot in act.slots if slot.name in TOPIC_SLOTS]
    return {one: count for one in singles if len(singles) > 1 and (count := len(find(ctx, one).stories))}


def _no_such_outlet(ctx: TurnContext, outlet: str) -> State:
    lines = say("empty.source", outlet=outlet_name(outlet))
    if outlet in ctx.state.preferences.outlets:
        return ctx.tell(Action.EMPTY, say("empty.source_silent", outlet=outlet_name(outlet)))
    if outlet in ctx.news.catalogue and ctx.state.preferences.outlets:
        return ctx.offer(Action.EMPTY, lines + say("ask.add"), Act(ActType.ADD_SOURCE, (Slot("source", outlet),)))
    return ctx.tell(Action.EMPTY, lines)


def _no_current_news(ctx: TurnContext, outlet: str) -> State:
    if newest := ctx.edition.newest(outlet):
        key = "empty.outlet_old" if outlet else "empty.all_old"
        return ctx.tell(Action.EMPTY, say(key, outlet=outlet_name(outlet), age=age(newest, ctx.now)))
    return ctx.tell(Action.EMPTY, say("empty.no_news"))
