"""Stopping, going on, and moving about in a list or a story."""

from collections.abc import Callable
from dataclasses import replace

from newsdial.dialogue.effects import FetchArticle
from newsdial.dialogue.handlers.lists import end_of, list_news, more_headlines, read_page
from newsdial.dialogue.handlers.reading import go_deeper, read_summary
from newsdial.dialogue.nlg import body, credit, headline, say, summary
from newsdial.dialogue.reply import BARELY_BEGUN, Action, Lines
from newsdial.dialogue.state import Listing, State, Track
from newsdial.dialogue.turn_context import Handler, TurnContext
from newsdial.language import word_set
from newsdial.news.search.terms import FUNCTION_TERMS, terms
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, ActType, Variety

_RECORDING_STEP = {"sentence": 10.0, "paragraph": 60.0}  # seconds
_STORY_WORDS = word_set("dialogue.story_words")
_ENDINGS = {"article": "story.end", "recording": "brief.recording_end"}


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
    if track and story and track.kind == "summary" and act.variety != Variety.HEADLINES:
        return go_deeper(ctx, story)
    return more_headlines(ctx, act)


def next_item(ctx: TurnContext, act: Act) -> State:
    track, listing = ctx.state.track, ctx.state.listing
    if track and not track.finished and track.kind in ("list", "run") and (later := _starts_after(track, "story")):
        return _play(ctx, replace(track, cursor=later[0]))
    if listing is None or (track and track.kind == "list"):
        return more_headlines(ctx, act)
    index = _place_in(ctx, listing) + max(int(act.value("count") or 1), 1)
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
        count = max(int(act.value("count") or 1), 1)
        if track.kind == "recording":
            seconds = track.seconds + count * _RECORDING_STEP[unit] * (1 if forward else -1)
            return _play(ctx, replace(track, cursor=0, seconds=max(0, seconds)))
        if not forward:
            begun = _starts_up_to(track, unit)
            return _play(ctx, replace(track, cursor=begun[max(0, len(begun) - count - (not track.finished))]))
        if later := _starts_after(track, unit)[:count]:
            return _play(ctx, replace(track, cursor=later[-1]))
        return ctx.tell(Action.EMPTY, say("move.at_end"))

    return handler


def to_end(ctx: TurnContext, act: Act) -> State:
    """The last paragraph of the article, or the last story of a list or a briefing."""
    track, story, listing = ctx.state.track, ctx.state.story, ctx.state.listing
    if track and track.kind == "list" and listing:
        return read_page(ctx, listing, max(len(listing.stories) - ctx.settings.list_length, 0))
    if track and track.kind == "run":
        return _play(ctx, replace(track, cursor=_starts(track, "story")[-1]))
    if track and track.kind == "recording":
        return ctx.interject(Action.EMPTY, say("move.no_end"))
    return _in_text(ctx, story, lambda text: _starts(text, "paragraph" if text.kind == "article" else "sentence")[-1])


def find_words(ctx: TurnContext, act: Act) -> State:
    """Reads on from the next sentence that has the words, going round to the start if need be."""
    sought = " ".join(slot.words or str(slot.value) for slot in act.slots)

    def place(text: Track) -> int | None:
        wanted = set(terms(sought)) - FUNCTION_TERMS
        held = [len(wanted.intersection(terms(line.text.lower()))) for line in text.lines]
        order = sorted(range(len(held)), key=lambda index: (-held[index], index <= text.cursor < len(held)))
        return order[0] if order and held[order[0]] * 2 > len(wanted) else None

    return _in_text(ctx, ctx.state.story, place, say("move.not_found", words=sought))


def _in_text(ctx: TurnContext, story: Story | None, place: Callable[[Track], int | None], missing: Lines = ()) -> State:
    """Plays from a place in the story's article, or in its summary if that is all that can be had."""
    if story is None:
        return ctx.tell(Action.EMPTY, say("move.nothing_playing"))
    if not ((text := ctx.state.track) and text.kind == "article"):
        if (paragraphs := ctx.article(story)) is None:
            return ctx.wait_for(FetchArticle(story))
        lines = body(story, paragraphs) or summary(story) or (headline(story),)
        text = Track("article" if paragraphs else "summary", lines, cursor=len(lines))
    only = say("story.only_summary") if text.kind == "summary" else ()
    if (cursor := place(text)) is None:
        return ctx.interject(Action.EMPTY, missing + only)
    return _play(ctx, replace(text, cursor=cursor), only)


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
    if track and state.last_reply.start is None and not state.halted and _STORY_WORDS.intersection(act.words.split()):
        return restart(ctx, act)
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
