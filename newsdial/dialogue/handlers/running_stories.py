"""A story over time and across outlets: the story so far, its latest development, and reports compared."""

from collections.abc import Sequence
from dataclasses import replace

from newsdial.dialogue.content_selection import adds_to, facts, has_current_headline
from newsdial.dialogue.handlers.briefing import brief
from newsdial.dialogue.handlers.lists import as_run, nothing_found
from newsdial.dialogue.handlers.reading import read_summary
from newsdial.dialogue.handlers.reference_resolution import on_story
from newsdial.dialogue.nlg import about_story, age, day_of, headline, listed, outlet_name, report, say
from newsdial.dialogue.queries import as_said, named, query_for, values, without
from newsdial.dialogue.reply import Action, Lines
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import phrase
from newsdial.news.search.terms import share_of
from newsdial.news.stories import Query, Story
from newsdial.slu.acts import Act, ActType

_SECONDS = 36  # a catch-up that would run longer loses a turn of the story
_PLAIN = 0.4  # below this, a headline tells less than its summary does
_TO_THE_POINT = 0.2  # the share of the headline's words that such a summary must have
_COMPARED, _LINES_COMPARED = 3, 4


def catch_up(ctx: TurnContext, act: Act) -> State:
    query = query_for(without(act, "when"), ctx.now)
    if query.topics:
        reports = ctx.edition.timeline(query) or ctx.edition.timeline(Query(query.topics))
        return _story_so_far(ctx, reports, as_said(act)) if reports else nothing_found(ctx, act)
    if named(act) or ctx.state.story is None:  # a section or an outlet is no one story
        return brief(ctx, replace(act, type=ActType.BRIEF))
    return on_story(lambda ctx, story: _story_so_far(ctx, ctx.edition.coverage.timeline_of(story)))(ctx, act)


def _story_so_far(ctx: TurnContext, reports: Sequence[Story], topic: str = "") -> State:
    lead = say("catch_up.on", topic=topic) if topic else say("catch_up.opening")
    *earlier, latest = reports
    ending = _quoted(ctx, "catch_up.latest" if earlier else "catch_up.only", latest)
    if len(earlier) < 2:
        ending += tuple(line for line in facts(ctx, latest) if adds_to(ctx, line.text, [ending[-1].text]))[:1]
    parts = [
        _quoted(ctx, "catch_up.then" if number else "catch_up.first", story) for number, story in enumerate(earlier)
    ]
    while len(parts) > 2 and ctx.seconds(sum(parts, lead + ending)) > _SECONDS:
        parts.remove(min(parts[1:], key=lambda part: len(ctx.edition.reports(part[0].story or latest))))
    return as_run(ctx, phrase("subject.catch_up"), sum(parts, ()) + ending, lead)


def _quoted(ctx: TurnContext, link: str, story: Story) -> Lines:
    """Our link, with the day and the outlet, and then the report's own plainest sentence."""
    is_plain = ctx.edition.coverage.standing(story).plainness >= _PLAIN and has_current_headline(ctx, story)
    to_the_point = (line for line in facts(ctx, story) if share_of(story.title, line.text) >= _TO_THE_POINT)
    sentence = headline(story) if is_plain else next(to_the_point, headline(story))
    (opening,) = say(link, day=day_of(story, ctx.now), outlet=outlet_name(story.outlet))
    return replace(opening, story=story, opens="story"), replace(sentence, opens="")


def latest_report(ctx: TurnContext, story: Story) -> State:
    newest = ctx.edition.coverage.timeline_of(story)[-1]
    if newest.published <= story.published:
        lines = say("reports.is_latest", outlet=outlet_name(story.outlet), age=age(story.published, ctx.now))
        return ctx.interject(Action.ANSWER, about_story(story, lines))
    return read_summary(ctx, newest, say("reports.latest"))


def compare(ctx: TurnContext, act: Act) -> State:
    outlets, subject = values(act, {"source"}), without(act, "source")
    if subject.slots or (ctx.state.story and not (outlets and ctx.state.has_heard_a_page)):
        found = ctx.edition.search(query_for(subject, ctx.now)).stories if named(subject) else ()
        if len(found) < 2:
            return on_story(lambda ctx, story: _in_turn(ctx, [story], outlets))(ctx, subject)
    elif ctx.state.listing:
        found = ctx.state.listing.stories
    else:
        found = ctx.edition.search(Query(exclude=ctx.state.preferences.muted)).stories
    return _in_turn(ctx, found, outlets) if found else nothing_found(ctx, Act(ActType.LISTNEWS))


def _in_turn(ctx: TurnContext, stories: Sequence[Story], outlets: Sequence[str]) -> State:
    """Of the first of the stories that the most of those outlets report."""
    wanted = outlets if len(outlets) > 1 else ()
    reports = max(
        (_by_outlet(ctx, story, outlets) for story in stories[:10]), key=lambda found: len(found.keys() & set(wanted))
    )
    chosen = [
        reports[outlet]
        for outlet in dict.fromkeys(wanted or (*list(reports)[:1], *(outlets or reports)))
        if outlet in reports
    ]
    missing = [outlet_name(outlet) for outlet in outlets if outlet not in reports]
    lack = say("reports.not_from", outlet=listed(missing, "list.or")) if missing else ()
    if not chosen or (len(chosen) == 1 and not wanted):
        return ctx.tell(Action.EMPTY, lack or say("reports.none"))
    chosen = chosen[: max(_COMPARED, len(outlets))]
    lines = sum((report(story, ctx.now)[:_LINES_COMPARED] for story in chosen), ())
    opening = say("reports.in_turn", outlets=listed([outlet_name(story.outlet) for story in chosen]))
    return as_run(ctx, phrase("subject.compared"), lines, lack or opening)


def _by_outlet(ctx: TurnContext, story: Story, outlets: Sequence[str]) -> dict[str, Story]:
    """Each outlet's nearest report. For an outlet that was asked for, any of the running story will do."""
    wider = (other for other in ctx.edition.coverage.storyline(story) if other.outlet in outlets)
    reports: dict[str, Story] = {}
    for other in (story, *ctx.edition.related(story), *wider):
        reports.setdefault(other.outlet, other)
    return reports
