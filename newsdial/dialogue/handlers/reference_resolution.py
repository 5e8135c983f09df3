"""Working out which story the listener means, and asking when more than one would do."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from newsdial.dialogue.handlers.lists import find, nothing_found, open_list, turn_to, with_author
from newsdial.dialogue.nlg import counted, listed, say
from newsdial.dialogue.queries import named, query_for, visited, without
from newsdial.dialogue.reply import Action
from newsdial.dialogue.state import Listing, Question, State
from newsdial.dialogue.turn_context import Handler, TurnContext
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, ActType, Slot, Variety

_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_RECENT = 10  # stories of the history that a description is tried on before all the news


class Referent(NamedTuple):
    """The story that an act points to. The context has the list that it was found in."""

    ctx: TurnContext
    story: Story


def on_story(then: Callable[[TurnContext, Story], State]) -> Handler:
    """A handler that first settles which story is meant."""

    def handler(ctx: TurnContext, act: Act) -> State:
        match _resolve(ctx, with_author(ctx, act)):
            case Referent(found_in, story):
                return then(found_in, story)
            case reply:
                return reply

    return handler


def story_meant(ctx: TurnContext, act: Act) -> Story | None:
    found = _resolve(ctx, with_author(ctx, act))
    return found.story if isinstance(found, Referent) else None


def _resolve(ctx: TurnContext, act: Act) -> Referent | State:
    """A state holds the reply that asks for the story, or says that there is none."""
    state, listing = ctx.state, ctx.state.listing
    if story := ctx.edition.story(str(act.value("story"))):
        return Referent(ctx, story)
    if act.variety == Variety.HEARD:
        return _from_history(ctx, act)
    order = next((slot for slot in act.slots if slot.name == "order"), None)
    if named(act):
        numbered = _by_number(ctx, listing, order) if listing and order else None
        is_both = isinstance(numbered, Referent) and _fitting(ctx, act, [numbered.story])
        return numbered if numbered and is_both else _by_subject(ctx, act)
    position = act.value("position")
    if order is None and position in (None, "this", "other") and (story := _alluded_to(ctx, act)):
        return Referent(ctx, story)
    if order is None and position in (None, "this") and state.story:
        return (
            _which(ctx, act, listing.page)
            if listing and state.has_heard_a_page and not position
            else Referent(ctx, state.story)
        )
    if listing is None:
        return ctx.offer(Action.EMPTY, say("choose.no_story") + say("ask.top"), Act(ActType.LISTNEWS))
    if order:
        return _by_number(ctx, listing, order)
    if position == "other":
        others = [index for index in listing.page if listing.stories[index] != state.story or state.has_heard_a_page]
        return (
            Referent(ctx, listing.stories[others[0]]) if len(others) == 1 else _which(ctx, act, others or listing.page)
        )
    return Referent(ctx, listing.stories[listing.page[len(listing.page) // 2 if position == "middle" else -1]])


def _alluded_to(ctx: TurnContext, act: Act) -> Story | None:
    """ "Ooh, the ants, read me that": the turn may describe a story, though no slot does."""
    state = ctx.state
    if state.listing and state.has_heard_a_page:
        names = ctx.edition.names_in_talk(" ".join(act.remarks))  # a long anecdote drowns the name in it
        stories, texts = list(state.listing.offered), [" ".join((*act.remarks, act.words)), *act.remarks[::-1], *names]
    else:  # the story in focus has been read already, but it may well be the one to save or ask about
        stories, texts = _lately(state), list(reversed(act.remarks)) if act.type == ActType.READNEWS else []
    return next(filter(None, (ctx.edition.described([text], stories) for text in texts)), None)


def _lately(state: State) -> list[Story]:
    return [*(visit.story for visit in state.history[:_RECENT]), *state.offered]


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
    """The story in focus, then the list, then what was lately heard, and only then all the news."""
    state, listing = ctx.state, ctx.state.listing
    if (
        act.type != ActType.READNEWS
        and state.story
        and not state.has_heard_a_page
        and _fitting(ctx, act, [state.story])
    ):
        return Referent(ctx, state.story)
    for candidate in filter(None, (listing, listing and listing.wider)):
        stories = _fitting(ctx, act, candidate.offered, candidate.topics)
        if len(stories) == 1:
            return Referent(ctx.with_state(listing=candidate), stories[0])
        if stories and query_for(act, ctx.now).topics and not act.value("order"):
            in_order = tuple(story for story in candidate.offered if story in stories)
            return _clarify(ctx, act, Listing(candidate.subject, in_order, wider=candidate.wider or candidate))
    if (topics := query_for(act, ctx.now).topics) and (story := ctx.edition.described(topics, _lately(state))):
        return Referent(ctx, story)
    return _in_all_the_news(ctx.with_state(request=without(act, "order", "position")), act)


def _fitting(ctx: TurnContext, act: Act, stories: Sequence[Story], shared: Sequence[str] = ()) -> tuple[Story, ...]:
    """`shared` topics are those of the whole list, which tell none of it apart."""
    query = query_for(act, ctx.now)
    filters = tuple(filter(None, (query.outlet, query.genre)))
    stories = [s for s in stories if query.author in s.byline and all(ctx.edition.matches(s, it) for it in filters)]
    if not (telling := [topic for topic in query.topics if topic not in shared]):
        return tuple(stories)
    if found := ctx.edition.among(stories, telling):
        return found
    return tuple(filter(None, [ctx.edition.described(telling, stories)]))


def _from_history(ctx: TurnContext, act: Act) -> Referent | State:
    history = ctx.state.history
    then = visited(history, act, ctx.now) or tuple(visit.story for visit in history)
    if named(act):
        found = _fitting(ctx, act, then) or _fitting(ctx, act, [visit.story for visit in history])
        return Referent(ctx, found[0]) if found else _by_subject(ctx, without(act, "when"))
    if not (others := tuple(story for story in then if story != ctx.state.story) or then):
        return ctx.tell(Action.EMPTY, say("history.none"))
    if len(others) == 1 or not act.value("when") or act.value("position"):
        return Referent(ctx, others[0])
    return _clarify(ctx, act, Listing(say("subject.heard", when=act.value("when"))[0].text, others))


def _in_all_the_news(ctx: TurnContext, act: Act) -> Referent | State:
    found, topics = find(ctx, act), query_for(act, ctx.now).topics
    if not found.stories:
        story = ctx.edition.described(topics) if topics else None
        return Referent(ctx, story) if story else nothing_found(ctx, act)
    if isinstance(order := act.value("order"), int) and 0 < order <= len(found.stories):
        listing = replace(found, page=range(order), reached=order)
        return Referent(ctx.with_state(listing=listing), found.stories[order - 1])
    if len(found.stories) == 1:
        return Referent(ctx, found.stories[0])
    if not topics:
        return open_list(ctx, found)
    if len(best := ctx.edition.among(found.stories, topics)) == 1:
        return Referent(ctx, best[0])
    return _clarify(ctx, act, replace(found, wider=ctx.state.listing and replace(ctx.state.listing, wider=None)))


def _clarify(ctx: TurnContext, act: Act, listing: Listing) -> State:
    ctx, track = turn_to(ctx, listing, 0, ctx.settings.list_length)
    count = counted(len(listing.stories), "story")
    lead = say("choose.several", stories=count) if listing.whole else say("choose.many")
    return _asking(ctx.play(Action.CLARIFY, track, lead, say("choose.which_of_those")), act)


def _which(ctx: TurnContext, act: Act, indexes: Sequence[int]) -> State:
    numbers = listed([str(index + 1) for index in indexes], "list.or")
    lines = say("choose.which_number", numbers=numbers) if len(indexes) <= 5 else say("choose.which_of_those")
    return _asking(ctx.tell(Action.CLARIFY, lines), act)


def _asking(state: State, act: Act) -> State:
    """The answer picks a story for the same act: "save the Sudan story", "which?", "the second" saves it."""
    variety = Variety.PLAIN if act.type == ActType.READNEWS else act.variety
    return replace(state, question=Question("choice", (Act(act.type, variety=variety),)))
