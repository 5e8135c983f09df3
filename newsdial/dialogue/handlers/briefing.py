"""A briefing: the main stories in a line each, the followed topics, and then the news that matters and is new."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain, islice
from statistics import fmean

from newsdial.dialogue.announcements import followed_news
from newsdial.dialogue.content_selection import adds_to, can_stand_alone, facts, has_current_headline, repeats
from newsdial.dialogue.handlers.lists import LONGEST, as_run, find, nothing_found
from newsdial.dialogue.nlg import credit, day_and_time, duration, headline, outlet_name, say
from newsdial.dialogue.queries import named, without
from newsdial.dialogue.reply import Action, Line, Lines
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import phrase
from newsdial.news.events.coverage import Standing
from newsdial.news.search.terms import content_terms, proper_terms, share_of
from newsdial.news.stories import Story
from newsdial.settings import LONGEST_BRIEFING
from newsdial.slu.acts import Act, ActType, Variety

_USUAL_MINUTES = 3
_STORIES_PER_MINUTE = 12  # more than the fastest voice gets through
_CLOSE_ENOUGH = 3.0  # seconds
# Set by hand on the tuning week of benchmarks.storylines.
_MAIN, _PER_TOPIC = 3, 2  # stories
_MAIN_SENTENCES = (3, 2, 2)
_PLAIN = 0.75
_RETOLD = 0.5  # the share of a headline's words
_SAME_DAY = timedelta(hours=14)
_TODAYS = timedelta(hours=30)  # before the newest story
_MATTERS, _BELOW_THE_BEST = 2.6, 0.5  # in `_weight`; the second is for feeds or sections that have nothing weighty
_PER_DOUBLING = 0.4  # the leeway in filling a length or a subject that was asked for, by its minutes
_PER_OUTLET = 0.4
_LEAST_WORTH = 0.12  # of the day's best

_Test = Callable[[Story], bool]


@dataclass(frozen=True)
class _Item:
    story: Story
    topic: str = ""  # the followed one that it is on
    is_extra: bool = False  # it is told only to fill a length that was asked for


def brief(ctx: TurnContext, act: Act) -> State:
    minutes = min(max(1, int(act.value("minutes") or _USUAL_MINUTES)), LONGEST_BRIEFING)
    request, limit = without(act, "minutes"), LONGEST + minutes * _STORIES_PER_MINUTE
    everything = find(ctx, request, limit)
    if not everything.stories:
        return nothing_found(ctx, request)
    heard = {} if act.variety == Variety.HEARD else {visit.story.id: visit.story.title for visit in ctx.state.history}
    fresh = find(ctx, request, limit, heard).stories if heard else everything.stories
    leeways = (0, _PER_DOUBLING * math.log2(1 + minutes)) if act.slots else (0,)
    is_news = ctx.edition.is_news(heard)
    stories = (story for leeway in leeways for story in _worthy(ctx, fresh, everything.stories, is_news, leeway))
    items = _running_order(ctx, () if named(act) else _followed(ctx, is_news), stories, is_general=not named(act))
    if act.value("minutes"):  # time that is left over goes to the rest of what is new
        rest = filter(ctx.edition.is_news(heard | {item.story.id: item.story.title for item in items}), fresh)
        items += (_Item(story, is_extra=True) for story in rest if can_stand_alone(ctx, story))
    if not items:
        again = replace(act, type=ActType.BRIEF, variety=Variety.HEARD)
        return ctx.offer(Action.EMPTY, say("brief.nothing_new") + say("ask.brief_again"), again)
    day, time = day_and_time(ctx.now, ctx.now)
    lead = say("brief.opening_on" if named(act) else "brief.opening", subject=everything.subject, day=day, time=time)
    room = 60 * minutes - ctx.seconds(lead + say("brief.end"))
    lines, spare = _written(ctx, items, room, main=min(_MAIN, minutes + 1))
    if act.value("minutes") and spare > 6 * minutes:
        lead += say("brief.short", time=duration(60 * minutes - spare))
    state = as_run(ctx, phrase("subject.briefing"), lines, lead, say("brief.end"))
    return replace(state, briefing=(state.track, state.listing)) if state.track and state.listing else state


def back_to_briefing(ctx: TurnContext, act: Act) -> State:
    """From the start of the item that was broken off."""
    if ctx.state.briefing is None:
        return ctx.offer(Action.EMPTY, say("brief.none_begun") + say("ask.brief"), Act(ActType.BRIEF))
    track, listing = ctx.state.briefing
    if track.finished:
        return ctx.offer(Action.EMPTY, say("brief.over") + say("ask.top"), Act(ActType.LISTNEWS))
    start = max(index for index, line in enumerate(track.lines[: track.cursor + 1]) if line.opens or not index)
    resumed = replace(track, cursor=start, seconds=0)
    return ctx.with_state(listing=listing).play(Action.READ, resumed, say("brief.resuming"), say("brief.end"))


def _running_order(
    ctx: TurnContext, followed: Iterable[_Item], stories: Iterable[Story], is_general: bool
) -> list[_Item]:
    """One story of each storyline, unless the whole briefing is on one subject."""
    items: dict[object, _Item] = {}
    for item in (*followed, *map(_Item, stories)):
        is_told = any(repeats(item.story.title, other.story.title) for other in items.values())
        if not is_told and not item.story.language:
            storyline = ctx.edition.coverage.standing(item.story).storyline
            items.setdefault(storyline if is_general and not item.topic else item.story.id, item)
    return list(items.values())


def _followed(ctx: TurnContext, is_news: _Test) -> Iterator[_Item]:
    for topic, stories in followed_news(ctx).items():
        fit = (story for story in stories if is_news(story) and _is_fit(ctx, story, _PLAIN / 2))
        yield from (_Item(story, topic) for story in islice(fit, _PER_TOPIC))


def _worthy(
    ctx: TurnContext, fresh: Sequence[Story], everything: Sequence[Story], is_news: _Test, leeway: float
) -> Iterator[Story]:
    """Plain reports that matter. Standards are set by all the news, heard or not, and lowered by `leeway`."""
    standing = ctx.edition.coverage.standing
    best = [standing(story) for story in everything[:10]]
    matters = min(_MATTERS, fmean(map(_weight, best)) - _BELOW_THE_BEST) - leeway
    least_worth = max(each.worth for each in best) * _LEAST_WORTH / 8**leeway
    plain = min(_PLAIN, max(each.plainness for each in best)) / (1 + 1.5 * leeway)
    oldest = max(story.published for story in everything) - _TODAYS * 3**leeway
    for story in fresh:
        if (its := standing(story)).worth >= least_worth and _weight(its) >= matters and story.published >= oldest:
            # An event's newest report may be a column, and then an earlier one can tell it.
            reports = (story, *filter(is_news, ctx.edition.coverage.event(story)))
            yield from islice((report for report in reports if _is_fit(ctx, report, plain)), 1)


def _weight(standing: Standing) -> float:
    """One outlet's story must matter more than one that several carry."""
    return standing.importance + _PER_OUTLET * min(standing.outlets - 1, 2) + standing.worth


def _written(ctx: TurnContext, items: Sequence[_Item], room: float, main: int) -> tuple[Lines, float]:
    """Also gives the seconds left over."""
    general = [item.story for item in items if not (item.topic or item.is_extra)]
    leading = general[:main] if len(general) > 1 else []
    lines = say("brief.headlines") if leading else ()
    for story in leading:  # its outlet is named later, if there is more to tell
        has_more = any(_additions(ctx, story, [other.title for other in leading]))
        lines += (headline(story),) if has_more else (headline(story), credit(story, ctx.now))
    room, topic = room - ctx.seconds(lines), ""
    for item in items:
        heading = () if item.topic == topic else say("brief.followed" if item.topic else "brief.main", topic=item.topic)
        said = [line.text for line in lines if line.story]
        if item.story in leading:
            versions = _more_on(ctx, item.story, said, leading.index(item.story))
        else:
            versions = _in_brief(ctx, item.story, said, item.is_extra)
        fitting = (heading + told for told in versions if ctx.seconds(heading + told) <= room + _CLOSE_ENOUGH / 2)
        if told := next(fitting, ()):
            lines, room, topic = lines + told, room - ctx.seconds(told), item.topic
        if room < _CLOSE_ENOUGH:
            break
    return lines, room


def _in_brief(ctx: TurnContext, story: Story, said: Sequence[str], is_extra: bool) -> Iterator[Lines]:
    """Ways to tell it, longest first. A summary that says all that the headline does takes its place."""
    first, source = headline(story), credit(story, ctx.now)
    if not is_extra and any(repeats(first.text, other) for other in said):
        return
    for line in islice(facts(ctx, story), 1):
        if share_of(first.text, line.text) >= _RETOLD and proper_terms(first.text) <= content_terms(line.text):
            yield replace(line, opens="story"), source
        elif adds_to(ctx, line.text, [first.text]) and not any(repeats(line.text, other) for other in said):
            yield first, line, source
    yield first, source


def _more_on(ctx: TurnContext, story: Story, said: list[str], place: int) -> Iterator[Lines]:
    """What the reports of a main story add to its headline, each under its outlet's name. Longest first."""
    lines: Lines = ()
    versions, outlet = [], ""
    subject = ctx.edition.name_for(story) or phrase(f"brief.story_{place + 1}")
    for line in islice(_additions(ctx, story, said), _MAIN_SENTENCES[place]):
        assert line.story
        if line.story.outlet != outlet:
            key = "brief.also" if lines else "brief.more_on"
            (link,) = say(key, subject=subject, outlet=outlet_name(outlet := line.story.outlet))
            lines += (replace(link, story=line.story, opens="" if lines else "story"),)
        versions.append(lines := (*lines, line))
    return reversed(versions)


def _additions(ctx: TurnContext, story: Story, said: list[str]) -> Iterator[Line]:
    """From its own summary, from the first sentences of its event's other reports, and from the day's related news."""
    coverage, told = ctx.edition.coverage, [headline(story).text]
    event, name = coverage.event(story), ctx.edition.name_for(story)
    same_day = (other for other in coverage.storyline(story) if abs(other.published - story.published) < _SAME_DAY)
    fit = [other for other in same_day if _is_fit(ctx, other, _PLAIN) and other.id not in ctx.state.heard]
    reported = (line for other in fit if other in event for line in islice(facts(ctx, other), 1))
    related = (
        replace(headline(other), opens="")
        for other in fit
        if other not in event and name and name.split()[-1] in other.title
    )
    for line in chain(facts(ctx, story), reported, related):
        if not any(repeats(line.text, other) for other in said) and adds_to(ctx, line.text, told):
            told.append(line.text)
            yield line


def _is_fit(ctx: TurnContext, story: Story, plain: float) -> bool:
    return ctx.edition.coverage.standing(story).plainness >= plain and has_current_headline(ctx, story)
