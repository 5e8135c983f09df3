"""Only what was really played counts as heard."""

from dataclasses import replace
from datetime import datetime

from newsdial.dialogue.nlg import summary
from newsdial.dialogue.queries import Visit
from newsdial.dialogue.reply import Line, Lines, Progress
from newsdial.dialogue.state import LastReply, State, Track
from newsdial.news.stories import Story

_MOST_VISITS = 200


def advance(state: State, progress: Progress, now: datetime) -> State:
    lines = state.last_reply.reply.lines
    done = {line.story.id: line.story.title for line in lines[: progress.lines] if line.story}
    reached = lines[: progress.lines_reached]
    state = replace(
        state,
        heard=state.heard if done.items() <= state.heard.items() else {**state.heard, **done},
        owed=tuple(line for line in state.owed if line not in reached),
        last_reply=replace(state.last_reply, progress=progress),
    )
    for line in reached:  # a summary that an earlier request of the turn asked for
        if line.is_earlier and line.story and line.text in line.story.summary:
            state = replace(state, history=_visited(state.history, line.story, now))
    if state.track is None or state.last_reply.start is None:
        return state
    playing = lines[progress.lines].recording if progress.lines < len(lines) else None
    seconds = progress.seconds + (playing.start if playing else 0.0)
    track = _moved(state.track, state.last_reply.start, progress.lines - state.last_reply.lead, seconds)
    story = _last_story(reached) or state.story
    history = state.history
    for told in dict.fromkeys(line.story for line in reached if not line.is_earlier) if track.kind != "list" else ():
        history = _visited(history, told, now)
    if state.briefing and state.briefing[0].lines is track.lines:
        state = replace(state, briefing=(track, state.briefing[1]))
    return replace(state, track=track, story=story, history=history, bookmark=_bookmark(track, state.bookmark))


def _visited(history: tuple[Visit, ...], story: Story | None, now: datetime) -> tuple[Visit, ...]:
    if story is None or (history and history[0].story == story and history[0].time.date() == now.date()):
        return history
    return (Visit(story, now), *(visit for visit in history if visit.story.id != story.id))[:_MOST_VISITS]


def owing(state: State, lines: Lines = ()) -> State:
    """Opens the reply with what the listener must hear: `lines`, after any that earlier replies failed to say."""
    last = state.last_reply
    owed = tuple(dict.fromkeys(state.owed + tuple(replace(line, must_hear=True) for line in lines)))
    if not last.reply.lines:  # silence was asked for
        return replace(state, owed=owed)
    opening = tuple(line for line in owed if line not in last.reply.lines)
    reply = replace(last.reply, lines=opening + last.reply.lines)
    return replace(
        state,
        last_reply=LastReply(reply, last.lead + len(opening), last.start),
        owed=tuple(line for line in reply.lines if line.must_hear),
    )


def _last_story(lines: tuple[Line, ...]) -> Story | None:
    return next((line.story for line in reversed(lines) if line.story), None)


def _moved(track: Track, start: int, lines: int, seconds: float) -> Track:
    if lines < 0:
        return track
    if start + lines >= len(track.lines):  # its seconds stay, so that "back" in a recording counts from the end
        return replace(track, cursor=len(track.lines))
    return replace(track, cursor=start + lines, seconds=seconds)


def _bookmark(track: Track, earlier: Track | None) -> Track | None:
    if track.kind == "list":
        return earlier
    if earlier and earlier.kind == "recording" and track.kind in ("summary", "run"):  # these are quick to find again
        return earlier
    if track.finished:
        return None
    if track.kind != "run":
        return track
    # Tomorrow the rest of a briefing will be stale, so only its unfinished story is kept.
    line = track.lines[track.cursor]
    lines = summary(line.story) if line.story else ()
    return Track("summary", lines, lines.index(line) if line in lines else 0) if lines else None
