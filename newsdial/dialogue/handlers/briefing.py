"""Listening unattended: a bulletin of a given length, a whole list, or a broadcaster's own recording."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from newsdial.dialogue.announcements import followed_news
from newsdial.dialogue.effects import FetchBulletin
from newsdial.dialogue.handlers.lists import LONGEST, find, nothing_found, unheard
from newsdial.dialogue.handlers.navigation import resume
from newsdial.dialogue.nlg import credit, duration, headline, report, say
from newsdial.dialogue.queries import named, without
from newsdial.dialogue.reply import Action, Lines, Recording
from newsdial.dialogue.state import Listing, State, Track
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import phrase
from newsdial.news.stories import Story
from newsdial.settings import LONGEST_BRIEFING
from newsdial.slu.acts import Act

_USUAL_MINUTES = 3
_PER_TOPIC = 2
_LINES_PER_REPORT = 5  # headline, credit and three sentences
_CLOSE_ENOUGH = 3.0  # seconds
_STORIES_PER_MINUTE = 12  # more than the fastest voice gets through
_TRIES_TO_FILL = 6


def brief(ctx: TurnContext, act: Act) -> State:
    minutes = min(max(1, int(act.value("minutes") or _USUAL_MINUTES)), LONGEST_BRIEFING)
    found = find(ctx, without(act, "minutes"), LONGEST + minutes * _STORIES_PER_MINUTE)
    if not found.stories:
        return nothing_found(ctx, without(act, "minutes"))
    lead, tail = say("brief.opening", minutes=minutes), say("brief.end")
    room = 60 * minutes - ctx.seconds(lead + tail)
    lines, spare = _fill(ctx, _running_order(ctx, found.stories, with_followed=not named(act)), room)
    if spare > 6 * minutes:
        lead = say("brief.short", time=duration(60 * minutes - spare))
    stories = tuple(dict.fromkeys(line.story for line in lines if line.story))
    listing = Listing(phrase("subject.briefing"), stories, range(len(stories))[:3], len(stories))
    return ctx.with_state(listing=listing).play(Action.READ, Track("run", lines), lead, tail)


def _running_order(ctx: TurnContext, top: tuple[Story, ...], with_followed: bool) -> Iterator[tuple[str, Story]]:
    """Followed topics, then unheard main events, then heard ones: one report of each, with its topic if it has one."""
    topics = followed_news(ctx) if with_followed else {}
    followed = ((topic, story) for topic in topics for story in islice(unheard(ctx, topics[topic]), _PER_TOPIC))
    covered: set[str] = set()
    for topic, story in chain(followed, (("", story) for story in chain(unheard(ctx, top), top))):
        if story.id not in covered:
            covered.update(other.id for other in (story, *ctx.edition.reports(story)))
            yield topic, story


def _fill(ctx: TurnContext, stories: Iterable[tuple[str, Story]], room: float) -> tuple[Lines, float]:
    """Whole reports while they fit, then shorter ones. Also gives the seconds left over."""
    lines: Lines = ()
    passed_over, current = 0, ""
    for topic, story in stories:
        heading = () if topic == current else say("brief.followed" if topic else "brief.main", topic=topic)
        item = report(story, ctx.now)[:_LINES_PER_REPORT]
        cuts = (heading + item[:end] for end in range(len(item), 1, -1))
        if cut := next((cut for cut in cuts if ctx.seconds(cut) <= room + _CLOSE_ENOUGH / 2), ()):
            lines, room, current = lines + cut, room - ctx.seconds(cut), topic
        passed_over += not cut
        if room < _CLOSE_ENOUGH or passed_over == _TRIES_TO_FILL:
            break
    return lines, room


def keep_reading(ctx: TurnContext, act: Act) -> State:
    track, story = ctx.state.track, ctx.state.story
    if track and not track.finished and track.kind in ("article", "run", "recording"):
        return resume(ctx, act)
    listing = find(ctx, act) if named(act) or not ctx.state.listing else ctx.state.listing
    if not listing.stories:
        return nothing_found(ctx, act)
    first = listing.page.start
    rest: Lines = ()
    if track and track.kind != "list" and story in listing.offered:
        first, rest = listing.stories.index(story) + 1, track.lines[track.cursor :]
    lines = rest + tuple(line for story in listing.stories[first:LONGEST] for line in report(story, ctx.now))
    if not lines:
        return ctx.tell(Action.EMPTY, say("list.no_more"))
    listing = replace(listing, page=listing.page or range(1), reached=len(listing.stories))
    return ctx.with_state(listing=listing).play(Action.READ, Track("run", lines), tail=say("list.run_end"))


def play_bulletin(ctx: TurnContext, act: Act) -> State:
    if not (ctx.result and ctx.result.bulletin):
        return ctx.wait_for(FetchBulletin(str(act.value("source") or "")))
    story, path = ctx.result.bulletin.story, ctx.result.bulletin.path
    recording = replace(say("brief.recording")[0], story=story, recording=Recording(path))
    lead: Lines = (headline(story), credit(story, ctx.now))
    track, bookmark = Track("recording", (recording,)), ctx.state.bookmark
    if bookmark and bookmark.recording == path and bookmark.seconds:
        track, lead = replace(track, seconds=bookmark.seconds), (*say("move.resuming"), *lead)
    return ctx.with_state(story=story).play(Action.READ, track, lead, say("brief.recording_end"))
