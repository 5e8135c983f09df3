"""Listening unattended: a whole list, or a broadcaster's own recording."""

from dataclasses import replace

from newsdial.dialogue.effects import FetchBulletin
from newsdial.dialogue.handlers.lists import LONGEST, find, nothing_found
from newsdial.dialogue.handlers.navigation import resume
from newsdial.dialogue.nlg import credit, headline, report, say
from newsdial.dialogue.queries import named
from newsdial.dialogue.reply import Action, Lines, Recording
from newsdial.dialogue.state import State, Track
from newsdial.dialogue.turn_context import TurnContext
from newsdial.slu.acts import Act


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
