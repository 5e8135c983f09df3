"""A story at its three depths (headline, summary and article), and its other reports."""

from newsdial.dialogue.effects import FetchArticle
from newsdial.dialogue.handlers.lists import list_news
from newsdial.dialogue.nlg import (
    body,
    counted,
    credit,
    headline,
    listed,
    outlet_name,
    say,
    summary,
)
from newsdial.dialogue.queries import TOPIC_SLOTS, values
from newsdial.dialogue.reply import Action, Lines
from newsdial.dialogue.state import State, Track
from newsdial.dialogue.turn_context import TurnContext
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, ActType, Slot


def read_chosen(ctx: TurnContext, story: Story) -> State:
    """The page of a story that the listener picked is fetched while its summary is read, for "tell me more"."""
    return read_summary(ctx.with_effect(FetchArticle(story)) if ctx.article(story) is None else ctx, story)


def read_summary(ctx: TurnContext, story: Story, lead: Lines = ()) -> State:
    if story.language:
        return ctx.with_state(story=story).tell(Action.EMPTY, lead + _heading(ctx, story))
    if not story.summary:
        return read_article(ctx, story, lead)
    ctx, hint = ctx.with_state(story=story).hint("summary")
    return ctx.play(Action.READ, Track("summary", summary(story)), lead + _heading(ctx, story), hint)


def read_article(ctx: TurnContext, story: Story, lead: Lines = ()) -> State:
    if story.language:
        return read_summary(ctx, story, lead)
    if (paragraphs := ctx.article(story)) is None:
        return ctx.wait_for(FetchArticle(story))
    just_heard = _depth_heard(ctx, story) == "summary"
    ctx = ctx.with_state(story=story)
    if not paragraphs:
        return _without_article(ctx, story, lead, just_heard)
    lines = body(story, paragraphs)
    said = {line.text for line in summary(story)} if just_heard else set()
    first_new = next((index for index, line in enumerate(lines) if line.text not in said), 0)
    ctx, hint = ctx.hint("article")
    lead += hint if just_heard else _heading(ctx, story) + hint
    return ctx.play(Action.READ, Track("article", lines, first_new), lead, say("story.end"))


def _without_article(ctx: TurnContext, story: Story, lead: Lines, just_heard: bool) -> State:
    if just_heard:
        return _only_a_summary(ctx, story)
    only = say("story.only_summary" if story.summary else "story.only_headline")
    return ctx.play(Action.READ, Track("summary", summary(story)), lead + _heading(ctx, story), only)


def _only_a_summary(ctx: TurnContext, story: Story) -> State:
    if other := next(iter(ctx.edition.reports(story)), None):
        lines = say("story.only_summary") + say("ask.other_report", outlet=outlet_name(other.outlet))
        return ctx.offer(Action.EMPTY, lines, Act(ActType.OTHER_REPORTS, (Slot("source", other.outlet),)))
    return ctx.tell(Action.EMPTY, say("story.only_summary"))


def go_deeper(ctx: TurnContext, story: Story) -> State:
    depth = _depth_heard(ctx, story)
    if depth == "article" and ctx.state.track:
        track = ctx.state.track
        return ctx.tell(Action.EMPTY, say("story.all_read")) if track.finished else ctx.play(Action.READ, track)
    return read_article(ctx, story) if depth else read_chosen(ctx, story)


def _depth_heard(ctx: TurnContext, story: Story) -> str:
    track = ctx.state.track
    if track is None or track.kind == "list" or ctx.state.story != story:
        return ""
    return "article" if track.kind == "article" else "summary"


def _heading(ctx: TurnContext, story: Story) -> Lines:
    return headline(story), credit(story, ctx.now)


def other_reports(ctx: TurnContext, act: Act) -> State:
    story, outlet, topics = ctx.state.story, act.value("source"), values(act, TOPIC_SLOTS)
    if story is None or not all(ctx.edition.matches(story, topic) for topic in topics):
        return list_news(ctx, Act(ActType.LISTNEWS, act.slots))
    if outlet == story.outlet:
        if not _depth_heard(ctx, story):
            return read_summary(ctx, story)
        outlet = None  # "anyone besides Fox?"
    reports = ctx.edition.related(story)
    wanted = [report for report in reports if outlet in (None, report.outlet)]
    if not wanted:
        lines = say("reports.not_from", outlet=outlet_name(str(outlet))) if outlet else say("reports.none")
        return ctx.tell(Action.EMPTY, lines + (_also_covered(reports) if reports else ()))
    # Asking again moves on: other outlets before this one, and unheard reports before heard ones.
    report = min(wanted, key=lambda report: (report.id in ctx.state.heard, report.outlet == story.outlet))
    first_time = not outlet and ctx.state.heard.keys().isdisjoint(report.id for report in reports)
    return read_summary(ctx, report, _also_covered(reports) if first_time else ())


def _also_covered(reports: tuple[Story, ...]) -> Lines:
    outlets = list(dict.fromkeys(outlet_name(report.outlet) for report in reports))
    return say("reports.others", reports=counted(len(reports), "report"), outlets=listed(outlets))
