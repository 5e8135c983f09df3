"""Stopping, going on, and moving about in a list or a story."""

from dataclasses import replace

from newsdial.dialogue.handlers.lists import end_of, list_news, more_headlines, read_page
from newsdial.dialogue.handlers.reading import go_deeper, read_summary
from newsdial.dialogue.nlg import credit, headline, say
from newsdial.dialogue.reply import BARELY_BEGUN, Action, Lines
from newsdial.dialogue.state import Listing, State, Track
from newsdial.dialogue.turn_context import Handler, TurnContext
from newsdial.slu.acts import Act, ActType
from newsdial.text import words

_RECORDING_STEP = {"sentence": 10.0, "paragraph": 60.0}  # seconds
_ENDINGS = {"article": "story.end", "recording": "brief.recording_end"}
_LIST_WORDS = {"headlines", "stories", "news", "else"}


def halt(ctx: TurnContext, act: Act) -> State:
    return ctx.with_state(halted=True).tell(Action.STOP)


def resume(ctx: TurnContext, act: Act) -> State:
    track, bookmark = ctx.state.track, ctx.state.bookmark
    if track and not track.finished:
        return _play(ctx, track)
    if track and track.kind == "summary" and ctx.state.story:
        return go_deeper(ctx, ctx.state.story)
    if bookmark and (story := bookmark.lines[0].story) and not (track and track.kind == "run"):
        lead = (*say("move.resuming"), headline(story), credit(story, ctx.now))
        return _play(ctx.with_state(story=story), bookmark, lead)
    if track is None:
        return ctx.offer(Action.EMPTY, say("move.nothing_to_resume") + say("ask.top"), Act(ActType.LISTNEWS))
    return more_headlines(ctx, act) if track.kind == "list" else next_item(ctx, act)


def more(ctx: TurnContext, act: Act) -> State:
    """A bare "more" asks for more of whatever is being read."""
    track, story = ctx.state.track, ctx.state.story
    if track and story and track.kind == "summary" and _LIST_WORDS.isdisjoint(words(ctx.transcript)):
        return go_deeper(ctx, story)
    return more_headlines(ctx, act)


def next_item(ctx: TurnContext, act: Act) -> State:
    track, listing = ctx.state.track, ctx.state.listing
    if track and not track.finished and track.kind in ("list", "run") and (later := _starts_after(track, "story")):
        return _play(ctx, replace(track, cursor=later[0]))
    if listing is None or (track and track.kind == "list"):
        return more_headlines(ctx, act)
    index = _place_in(ctx, listing) + 1
    return _read_number(ctx, listing, index) if index < len(listing.stories) else end_of(ctx, listing)


def previous_item(ctx: TurnContext, act: Act) -> State:
    track, listing = ctx.state.track, ctx.state.listing
    if listing is None:
        return ctx.offer(Action.EMPTY, say("move.nothing_before") + say("ask.top"), Act(ActType.LISTNEWS))
    if (
        track
        and not track.finished
        and track.kind in ("list", "run")
        and len(begun := _starts_up_to(track, "story")) > 1
    ):
        return _play(ctx, replace(track, cursor=begun[-2]))
    if track and track.kind == "list" and listing.page.start:
        return read_page(ctx, listing, max(0, listing.page.start - ctx.settings.list_length))
    index = -1 if track and track.kind == "list" else _place_in(ctx, listing) - 1
    return _read_number(ctx, listing, index) if index >= 0 else ctx.interject(Action.EMPTY, say("move.at_start"))


def _place_in(ctx: TurnContext, listing: Listing) -> int:
    """The index of the current story, or of another report of it; -1 if it is not in the list."""
    story = ctx.state.story
    ids = {report.id for report in (story, *ctx.edition.reports(story))} if story else set()
    return next((index for index, listed in enumerate(listing.stories) if listed.id in ids), -1)


def _read_number(ctx: TurnContext, listing: Listing, index: int) -> State:
    first = index - index % ctx.settings.list_length
    page = listing.page if index in listing.page else range(first, index + 1)
    listing = replace(listing, page=page, reached=max(listing.reached, index + 1))
    return read_summary(ctx.with_state(listing=listing), listing.stories[index])


def step(unit: str, forward: bool) -> Handler:
    """A handler that moves by one sentence or paragraph, and reads on from there."""

    def handler(ctx: TurnContext, act: Act) -> State:
        track = ctx.state.track or ctx.state.bookmark
        if track is None or not track.lines:
            return ctx.tell(Action.EMPTY, say("move.nothing_playing"))
        if track.kind == "recording":
            seconds = track.seconds + _RECORDING_STEP[unit] * (1 if forward else -1)
            return _play(ctx, replace(track, cursor=0, seconds=max(0, seconds)))
        if forward:
            later = _starts_after(track, unit)
            return _play(ctx, replace(track, cursor=later[0])) if later else ctx.tell(Action.EMPTY, say("move.at_end"))
        begun = _starts_up_to(track, unit)
        return _play(ctx, replace(track, cursor=begun[-1] if track.finished else begun[max(0, len(begun) - 2)]))

    return handler


def _starts(track: Track, unit: str) -> list[int]:
    marks = {"sentence": ("", "paragraph", "story"), "paragraph": ("paragraph", "story"), "story": ("story",)}[unit]
    return [index for index, line in enumerate(track.lines) if index == 0 or line.opens in marks]


def _starts_after(track: Track, unit: str) -> list[int]:
    return [index for index in _starts(track, unit) if index > track.cursor]


def _starts_up_to(track: Track, unit: str) -> list[int]:
    return [index for index in _starts(track, unit) if index <= track.cursor]


def restart(ctx: TurnContext, act: Act) -> State:
    track = ctx.state.track or ctx.state.bookmark
    if track is None or (track.kind == "list" and ctx.state.listing is None):
        return list_news(ctx, Act(ActType.LISTNEWS))
    if track.kind == "list" and ctx.state.listing:
        return read_page(ctx, ctx.state.listing, 0)
    story = ctx.state.story if track.kind in ("summary", "article") else None
    return _play(ctx, replace(track, cursor=0, seconds=0), (headline(story),) if story else ())


def repeat(ctx: TurnContext, act: Act) -> State:
    """In the middle of something long, repeats the sentence; otherwise the whole reply."""
    state, track = ctx.state, ctx.state.track
    if track and track.recording and (state.interrupted or not state.last_reply.reply.lines):
        return step("sentence", forward=False)(ctx, act)
    if track and not track.finished and track.kind in ("article", "run") and (state.interrupted or state.halted):
        return _play(ctx, replace(track, cursor=max(0, track.cursor - (track.seconds < BARELY_BEGUN))))
    if not state.last_reply.reply.lines:
        return restart(ctx, act) if track else ctx.tell(Action.EMPTY, say("move.nothing_to_repeat"))
    if track and state.last_reply.start is not None:
        return replace(state, track=replace(track, cursor=state.last_reply.start))
    return state


def _play(ctx: TurnContext, track: Track, lead: Lines = ()) -> State:
    tail = say(_ENDINGS[track.kind]) if track.kind in _ENDINGS else ()
    return ctx.play(Action.LIST if track.kind == "list" else Action.READ, track, lead, tail)
