"""The one owner of playback. It renders a little ahead, and knows how much has really been played."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count

from newsdial.audio.playback_buffer import Loudspeaker, PlaybackPosition
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.voice.rendering import AHEAD, Clip, ReplyRenderer
from newsdial.voice.workers import Worker, ignore

_REWIND = 2.0  # seconds; a recording has no sentences, so it goes on from a little before where it stopped
_NOTHING = Reply(Action.IGNORE)


@dataclass(frozen=True)
class PlaybackCallbacks:
    played: Callable[[Reply, Progress], object]
    finished: Callable[[], object]
    failed: Callable[[Exception], object]


@dataclass(eq=False)
class _Playing:
    """One stretch of playing, from `play` to its end or to `hush`."""

    clips: Iterator[Clip] | None  # those still to be rendered
    cancelled: threading.Event
    is_rendering: bool = False
    queued: deque[tuple[int, Clip]] = field(default_factory=deque)  # at the loudspeaker, by their numbers there
    into_first: float = 0.0  # seconds
    fault: Exception | None = None


class Player:
    """Plays one thing at a time: nothing that was rendered before a `hush` is heard after it. For use on one thread."""

    def __init__(self, loudspeaker: Loudspeaker, worker: Worker, callbacks: PlaybackCallbacks) -> None:
        self._loudspeaker, self._worker, self._callbacks = loudspeaker, worker, callbacks
        self._reply, self._reached = _NOTHING, Progress(0)
        self._notices: list[str] = []  # not yet played to their end
        self._numbers = count()
        self._playing: _Playing | None = None

    @property
    def progress(self) -> Progress:
        playing = self._playing
        if not (playing and playing.queued and (clip := playing.queued[0][1]).reaches):
            return self._reached
        return replace(self._reached, seconds=self._reached.seconds + playing.into_first * clip.pace)

    def load(self, reply: Reply | None) -> None:
        self.hush()
        self._loudspeaker.hush()  # an earcon too
        self._reply, self._reached, self._notices = reply or _NOTHING, Progress(0), []

    def play(self, renderer: ReplyRenderer, notices: Sequence[str] = ()) -> None:
        self.hush()
        self._reached = self._place_to_resume()
        self._notices += notices
        clips = chain(*map(renderer.notice, self._notices), renderer.reply(self._reply, self._reached))
        self._playing = _Playing(clips, renderer.cancelled)
        self._render_ahead(self._playing)

    def explain(self, renderer: ReplyRenderer, fault: str) -> None:
        """Says why the reply broke off, keeping the place in it."""
        self._playing = _Playing(renderer.notice(fault), renderer.cancelled)
        self._render_ahead(self._playing)

    def sound(self, clips: Iterator[Clip]) -> None:
        """Plays an earcon, which nobody waits for."""
        for clip in clips:
            self._loudspeaker.play(next(self._numbers), clip.sound)

    def rehearse(self, renderer: ReplyRenderer, reply: Reply) -> None:
        """Gets the first words into the voice's cache. Any fault will show again if the reply is played."""
        if reply.lines and not reply.lines[0].recording:
            self._worker.run(partial(next, renderer.reply(reply, Progress(0)), None), None, ignore)

    def hush(self) -> None:
        if self._playing:
            self._loudspeaker.hush()
            self._playing.cancelled.set()
            self._reached, self._playing = self.progress, None
            self._callbacks.played(self._reply, self._reached)

    def follow(self, position: PlaybackPosition) -> None:
        if not (playing := self._playing):
            return
        while playing.queued and playing.queued[0][0] < position.clip:
            _, clip = playing.queued.popleft()
            if clip.notice in self._notices:
                self._notices.remove(clip.notice)
            if clip.reaches:
                self._reached = clip.reaches
                self._callbacks.played(self._reply, clip.reaches)
        playing.into_first = position.seconds if playing.queued and playing.queued[0][0] == position.clip else 0.0
        self._render_ahead(playing)
        if not playing.queued and playing.clips is None:
            self._playing, self._notices = None, []
            if playing.fault:
                self._callbacks.failed(playing.fault)
            else:
                self._callbacks.finished()

    def _place_to_resume(self) -> Progress:
        lines, seconds = self._reached.lines, self._reached.seconds
        in_recording = lines < len(self._reply.lines) and self._reply.lines[lines].recording
        return Progress(lines, max(seconds - _REWIND, 0.0) if in_recording else 0.0)

    def _render_ahead(self, playing: _Playing) -> None:
        ready = sum(clip.sound.seconds for _, clip in playing.queued) - playing.into_first
        if (clips := playing.clips) and not playing.is_rendering and ready < AHEAD:
            playing.is_rendering = True
            self._worker.run(
                lambda: None if playing.cancelled.is_set() else next(clips, None),
                partial(self._rendered, playing),
                partial(self._failed, playing),
            )

    def _rendered(self, playing: _Playing, clip: Clip | None) -> None:
        playing.is_rendering = False
        if clip is None:
            playing.clips = None
        elif playing is self._playing:
            playing.queued.append((number := next(self._numbers), clip))
            self._loudspeaker.play(number, clip.sound)
            self._render_ahead(playing)

    def _failed(self, playing: _Playing, error: Exception) -> None:
        """What was rendered before the fault is still played."""
        playing.clips, playing.fault = None, error
