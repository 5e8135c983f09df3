"""What is said unasked: the greeting, news on followed topics, and the warning that news is old or made up."""

from collections.abc import Mapping
from datetime import timedelta
from functools import lru_cache

from newsdial.dialogue.handlers.social import example_topic
from newsdial.dialogue.nlg import age, insist, listed, say
from newsdial.dialogue.reply import Action, Lines
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.names import known_names
from newsdial.news.edition import Edition
from newsdial.news.stories import Query, Story

_ENOUGH = 20

_FRESH = timedelta(hours=3)
_OLD = timedelta(days=1)


def news_on(ctx: TurnContext, subject: str) -> tuple[Story, ...]:
    """Stories on a topic, in a genre, from an outlet or by an author."""
    return _search(ctx.edition, subject, ctx.state.preferences.muted)


def followed_news(ctx: TurnContext) -> Mapping[str, tuple[Story, ...]]:
    return _search_all(ctx.edition, ctx.state.preferences.followed, ctx.state.preferences.muted)


@lru_cache(maxsize=1)  # asked at every pause, but the answer changes only with the edition
def _search_all(edition: Edition, followed: tuple[str, ...], muted: tuple[str, ...]) -> dict[str, tuple[Story, ...]]:
    return {subject: _search(edition, subject, muted) for subject in followed}


def _search(edition: Edition, subject: str, muted: tuple[str, ...]) -> tuple[Story, ...]:
    if subject in edition.outlets:
        return edition.search(Query(outlet=subject, exclude=muted), _ENOUGH).stories
    if any(subject == genre.value for genre in known_names("GENRE")):
        return edition.search(Query(genre=subject, exclude=muted), _ENOUGH).stories
    if stories := edition.search(Query((subject,), exclude=muted), _ENOUGH).stories:
        return stories
    author = edition.author_called(subject, loosely=False)
    return edition.search(Query(author=author, exclude=muted), _ENOUGH).stories if author else ()


def mention(ctx: TurnContext) -> tuple[TurnContext, Lines]:
    """Names the followed topics whose leading story has been neither heard nor mentioned."""
    known = ctx.state.heard.keys() | ctx.state.mentioned
    news = {topic: stories for topic, stories in followed_news(ctx).items() if stories and stories[0].id not in known}
    if not news:
        return ctx, ()
    mentioned = ctx.state.mentioned | {story.id for stories in news.values() for story in stories}
    return ctx.with_state(mentioned=mentioned), say("follow.news", topics=listed(list(news)))


def caveat(ctx: TurnContext) -> Lines:
    if ctx.news.is_sample:
        return insist("caveat.sample")
    newest, refreshed = ctx.edition.newest(), ctx.snapshot.refreshed
    if newest and ctx.now - newest >= _OLD:
        return insist("caveat.old", age=age(newest, ctx.now))
    if newest and refreshed and ctx.now - refreshed >= _FRESH:
        return insist("caveat.stale", age=age(refreshed, ctx.now))
    return ()


def greet(ctx: TurnContext) -> State:
    if "welcome" in ctx.state.hints:
        lines = say("greeting.again")
    else:
        ctx = ctx.with_state(hints={**ctx.state.hints, "welcome": 1})
        lines = say("greeting.first", topic=example_topic(ctx), wake=ctx.settings.wake_phrase)
    if ctx.news.is_sample:  # stored news is left out: it is being refreshed, and is judged when it is asked for
        ctx, lines = ctx.with_state(warned=True), lines + caveat(ctx)
    if ctx.state.bookmark:
        lines += say("greeting.bookmark")
    ctx, news = mention(ctx)
    return ctx.tell(Action.GREET, lines + news)
