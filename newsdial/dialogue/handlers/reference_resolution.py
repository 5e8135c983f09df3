"""Working out which story the listener means, and asking when more than one would do."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from newsdial.dialogue.handlers.lists import find, list_news, nothing_found, read_page, turn_to
from newsdial.dialogue.nlg import counted, say
from newsdial.dialogue.queries import named, query_for, without
from newsdial.dialogue.reply import Action
from newsdial.dialogue.state import Listing, Question, State
from newsdial.dialogue.turn_context import Handler, TurnContext
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, ActType, Slot

_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


class Referent(NamedTuple):
    """The story that an act points to. The context has the list that it was found in."""

    ctx: TurnContext
    story: Story


def on_story(then: Callable[[TurnContext, Story], State]) -> Handler:
    """A handler that first settles which story is meant."""

    def handler(ctx: TurnContext, act: Act) -> State:
        match _resolve(ctx, act):
            case Referent(found_in, story):
                return then(found_in, story)
            case reply:
                return reply

    return handler


def _resolve(ctx: TurnContext, act: Act) -> Referent | State:
    """A state holds the reply that asks for the story, or says that there is none."""
    if named(act):
        return _by_subject(ctx, act)
    listing = ctx.state.listing
    order = next((slot for slot in act.slots if slot.name == "order"), None)
    if order is None and act.value("position") in (None, "this") and ctx.state.story:
        if act.value("position") or not listing or not _whole_page_heard(ctx, listing):
            return Referent(ctx, ctx.state.story)
        return _asking_which(ctx.tell(Action.CLARIFY, say("choose.which")), act)
    if listing is None:
        return list_news(ctx, Act(ActType.LISTNEWS))
    if order:
        return _by_number(ctx, listing, order)
    page = [listing.stories[index] for index in listing.page]
    others = [story for story in page if story != ctx.state.story]
    if act.value("position") == "other" and len(others) != 1:
        return _asking_which(ctx.tell(Action.CLARIFY, say("choose.which")), act)
    return Referent(ctx, others[0] if act.value("position") == "other" else page[-1])


def _whole_page_heard(ctx: TurnContext, listing: Listing) -> bool:
    track = ctx.state.track
    return bool(track and track.kind == "list" and track.finished and len(listing.page) > 1)


def _by_number(ctx: TurnContext, listing: Listing, order: Slot) -> Referent | State:
    index = int(order.value) - 1
    # After four, five and six, "the first one" is number four, while "number one" is still number one.
    if 0 <= index < len(listing.page) and any(word.endswith(_ORDINAL_ENDINGS) for word in order.words.split()):
        index = listing.page[index]
    for candidate in filter(None, (listing, listing.wider)):
        if 0 <= index < candidate.reached:
            return Referent(ctx.with_state(listing=candidate), candidate.stories[index])
    return ctx.tell(Action.EMPTY, say("choose.no_such_number", number=order.value, last=listing.reached))


def _by_subject(ctx: TurnContext, act: Act) -> Referent | State:
    query, listing = query_for(act, ctx.now), ctx.state.listing
    for candidate in filter(None, (listing, listing and listing.wider)):
        telling = [topic for topic in query.topics if topic not in candidate.topics]
        stories = ctx.edition.among(candidate.offered, telling) if telling else candidate.offered
        filters = tuple(filter(None, (query.outlet, query.genre)))
        stories = tuple(story for story in stories if all(ctx.edition.matches(story, it) for it in filters))
        if len(stories) == 1:
            return Referent(ctx.with_state(listing=candidate), stories[0])
        if stories and query.topics and not act.value("order"):
            in_order = tuple(story for story in candidate.offered if story in stories)
            return _clarify(ctx, act, Listing(candidate.subject, in_order, wider=candidate.wider or candidate))
    return _in_all_the_news(ctx.with_state(request=without(act, "order", "position")), act)


def _in_all_the_news(ctx: TurnContext, act: Act) -> Referent | State:
    found, topics = find(ctx, act), query_for(act, ctx.now).topics
    if not found.stories:
        return nothing_found(ctx, act)
    if isinstance(order := act.value("order"), int) and 0 < order <= len(found.stories):
        return Referent(
            ctx.with_state(listing=replace(found, page=range(order), reached=order)), found.stories[order - 1]
        )
    if not topics:
        return read_page(ctx, found, 0, say("list.opening", subject=found.subject))
    best = ctx.edition.among(found.stories, topics)
    if len(best) == 1 or len(found.stories) == 1:
        return Referent(ctx, (best or found.stories)[0])
    return _clarify(ctx, act, replace(found, wider=ctx.state.listing and replace(ctx.state.listing, wider=None)))


def _clarify(ctx: TurnContext, act: Act, listing: Listing) -> State:
    ctx, track = turn_to(ctx, listing, 0)
    lead = (
        say("choose.several", stories=counted(len(listing.stories), "story")) if listing.whole else say("choose.many")
    )
    asking = ctx.play(Action.CLARIFY, track, lead, say("choose.which"))
    return _asking_which(asking, act)


def _asking_which(asking: State, act: Act) -> State:
    """The answer picks a story for the same act: "save the Sudan story", "which?", "the second" saves it."""
    return replace(asking, question=Question("choice", (Act(act.type),)))
