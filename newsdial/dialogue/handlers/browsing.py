"""Ways into the news besides a search: sections, authors, followed topics, and what was heard before."""

from itertools import chain, zip_longest

from newsdial.dialogue.announcements import followed_news
from newsdial.dialogue.focus import subject_in_focus
from newsdial.dialogue.handlers.lists import find, list_news, open_list, turn_to, with_author
from newsdial.dialogue.nlg import counted, listed, outlet_name, say
from newsdial.dialogue.queries import about, named, visited
from newsdial.dialogue.reply import Action
from newsdial.dialogue.state import Listing, State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import phrase
from newsdial.news.stories import Query
from newsdial.slu.acts import Act, ActType

_MOST_AUTHORS = 8


def list_sections(ctx: TurnContext, act: Act) -> State:
    outlet = str(act.value("source") or "")
    if not (sections := ctx.edition.sections(outlet)):
        return list_news(ctx, Act(ActType.LISTNEWS, act.slots))
    key = "browse.sections_of" if outlet else "browse.sections"
    return ctx.tell(Action.ANSWER, say(key, outlet=outlet_name(outlet), sections=listed(sections)) + say("ask.section"))


def list_authors(ctx: TurnContext, act: Act) -> State:
    outlet, genre = str(act.value("source") or ""), str(act.value("genre") or "")
    authors = ctx.edition.authors(Query(outlet=outlet, genre=genre))
    if not authors:
        return ctx.tell(Action.EMPTY, say("browse.no_authors"))
    return ctx.tell(Action.ANSWER, say("browse.authors", authors=listed(authors[:_MOST_AUTHORS])) + say("ask.author"))


def more_on_focus(ctx: TurnContext, act: Act) -> State:
    if named(act) or not (subject := subject_in_focus(ctx, act)):
        return list_news(ctx, Act(ActType.LISTNEWS, act.slots))
    request = with_author(ctx, about(subject))
    story, found = ctx.state.story, find(ctx, request)
    others = tuple(other for other in found.stories if other != story)
    if not (others := others or (ctx.edition.related(story) if story and not request.value("author") else ())):
        return ctx.tell(Action.EMPTY, say("browse.nothing_else", subject=subject))
    return open_list(ctx.with_state(request=request), Listing(found.subject, others))


def on_followed(ctx: TurnContext, act: Act) -> State:
    """The topics take turns, so that each is on the first page."""
    if not (followed := ctx.state.preferences.followed):
        return ctx.tell(Action.EMPTY, say("followed.none"))
    stories = tuple(dict.fromkeys(filter(None, chain(*zip_longest(*followed_news(ctx).values())))))
    if not stories:
        return ctx.tell(Action.EMPTY, say("empty.subject", subject=phrase("subject.followed", it=listed(followed))))
    return open_list(ctx, Listing(phrase("subject.followed", it=listed(followed)), stories))


def list_heard(ctx: TurnContext, act: Act) -> State:
    when = str(act.value("when") or "")
    if stories := visited(ctx.state.history, act, ctx.now):
        return open_list(ctx, Listing(phrase("subject.heard", when=when), stories))
    if when and ctx.state.history:
        return ctx.offer(Action.EMPTY, say("history.none_then", when=when) + say("ask.history"), Act(act.type))
    return ctx.tell(Action.EMPTY, say("history.only_headlines" if ctx.state.heard else "history.none"))


def all_headlines(ctx: TurnContext, act: Act) -> State:
    listing = find(ctx, act) if named(act) or not ctx.state.listing else ctx.state.listing
    if not listing.stories:
        return list_news(ctx, Act(ActType.LISTNEWS, act.slots))
    ctx, track = turn_to(ctx, listing, 0, size=len(listing.stories))
    return ctx.play(Action.LIST, track, say("list.opening", subject=listing.subject), say("list.run_end"))


def count(ctx: TurnContext, act: Act) -> State:
    listing = find(ctx, act) if named(act) or not ctx.state.listing else ctx.state.listing
    key = "browse.count" if listing.whole else "browse.count_at_least"
    return ctx.interject(
        Action.ANSWER, say(key, stories=counted(len(listing.stories), "story"), subject=listing.subject)
    )
