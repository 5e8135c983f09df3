"""Only what was really played counts as heard."""

from dataclasses import replace

from newsdial.dialogue.nlg import summary
from newsdial.dialogue.reply import Line, Progress
from newsdial.dialogue.state import State, Track
from newsdial.news.stories import Story

# "That one" begun this early in a headline was decided on before the headline began.
BARELY_BEGUN = 1.0


def advance(state: State, progress: Progress) -> State:
    lines = state.last_reply.reply.lines
    done = {line.story.id for line in lines[: progress.lines] if line.story}
    state = replace(state, heard=state.heard if done <= state.heard else state.heard | done)
    if state.track is None or state.last_reply.start is None:
        return state
    track = _moved(state.track, state.last_reply.start, progress.lines - state.last_reply.lead, progress.seconds)
    reached = lines[: progress.lines + (progress.seconds >= BARELY_BEGUN)]
    story = _last_story(reached) or state.story
    return replace(state, track=track, story=story, bookmark=_bookmark(track, state.bookmark))


def _last_story(lines: tuple[Line, ...]) -> Story | None:
    return next((line.story for line in reversed(lines) if line.story), None)


def _moved(track: Track, start: int, lines: int, seconds: float) -> Track:
    if lines < 0:
        return track
    cursor = min(start + lines, len(track.lines))
    if cursor < len(track.lines) and (recording := track.lines[cursor].recording):
        seconds += recording.start
    return replace(track, cursor=cursor, seconds=seconds)


def _bookmark(track: Track, earlier: Track | None) -> Track | None:
    if track.kind == "list":
        return earlier
    if track.finished:
        return None
    if track.kind != "run":
        return track
    # Tomorrow the rest of a briefing will be stale, so only its unfinished story is kept.
    line = track.lines[track.cursor]
    lines = summary(line.story) if line.story else ()
    return Track("summary", lines, lines.index(line) if line in lines else 0) if lines else None
