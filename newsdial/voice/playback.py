"""The one owner of playback. It renders a little ahead, and knows how much has really been played."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count

from newsdial.audio.playback_buffer import Loudspeaker, PlaybackPosition
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.settings import Settings
from newsdial.voice.events import Announce, Chime, Hush, Play
from newsdial.voice.rendering import Clip, ReplyRenderer, TextToSpeech
from newsdial.voice.workers import Worker, ignore

_AHEAD = 4.0  # seconds of sound to keep ready
_REWIND = 2.0  # a recording has no sentences, so it goes on from a little before where it stopped


@dataclass(frozen=True)
class PlaybackCallbacks:
    played: Callable[[Reply, Progress], object]
    finished: Callable[[], object]
    failed: Callable[[Exception], object]


class Player:
    def __init__(self, loudspeaker: Loudspeaker, renderer: Worker, audience: PlaybackCallbacks) -> None:
        self._loudspeaker, self._renderer, self._audience = loudspeaker, renderer, audience
        self._reply, self._reached = Reply(Action.IGNORE), Progress(0)
        self._clips = count()
        self._queued: deque[tuple[int, Clip]] = deque()
        self._into_first = 0.0  # seconds
        self._cues: Iterator[Clip] | None = None  # what is still to be rendered
        self._rendering = self._playing = False

    @property
    def progress(self) -> Progress:
        if not self._queued or not (cue := self._queued[0][1]).reaches:
            return self._reached
        return replace(self._reached, seconds=self._reached.seconds + self._into_first * cue.pace)

    def load(self, reply: Reply) -> None:
        self.hush()
        self._reply, self._reached = reply, Progress(0)

    def play(self, staging: ReplyRenderer, notices: Iterator[Clip], notices_only: bool = False) -> None:
        self.hush()
        if not notices_only:
            self._reached = self._place_to_resume()
        self._cues = notices if notices_only else chain(notices, staging.reply(self._reply, self._reached))
        self._playing = True
        self._render_ahead()

    def sound(self, cues: Iterator[Clip]) -> None:
        """Plays an earcon, which nobody waits for."""
        for cue in cues:
            self._loudspeaker.play(next(self._clips), cue.sound)

    def hush(self) -> None:
        if not self._playing:
            return
        self._loudspeaker.hush()
        self._reached = self.progress
        self._queued.clear()
        self._cues, self._rendering, self._playing = None, False, False
        self._audience.played(self._reply, self._reached)

    def follow(self, position: PlaybackPosition) -> None:
        while self._queued and self._queued[0][0] < position.clip:
            if reaches := self._queued.popleft()[1].reaches:
                self._reached = reaches
                self._audience.played(self._reply, reaches)
        self._into_first = position.seconds if self._queued and self._queued[0][0] == position.clip else 0.0
        self._render_ahead()
        if self._playing and not self._queued and self._cues is None:
            self._playing = False
            self._audience.finished()

    def _place_to_resume(self) -> Progress:
        lines, seconds = self._reached.lines, self._reached.seconds
        in_recording = lines < len(self._reply.lines) and self._reply.lines[lines].recording
        return Progress(lines, max(seconds - _REWIND, 0.0) if in_recording else 0.0)

    def _render_ahead(self) -> None:
        ready = sum(cue.sound.seconds for _, cue in self._queued) - self._into_first
        if (cues := self._cues) and not self._rendering and ready < _AHEAD:
            self._rendering = True
            self._renderer.run(lambda: next(cues, None), partial(self._rendered, cues), partial(self._failed, cues))

    def _rendered(self, source: Iterator[Clip], cue: Clip | None) -> None:
        if source is not self._cues:
            return
        self._rendering = False
        if cue is None:
            self._cues = None
            return
        self._queued.append((clip := next(self._clips), cue))
        self._loudspeaker.play(clip, cue.sound)
        self._render_ahead()

    def _failed(self, source: Iterator[Clip], error: Exception) -> None:
        if source is self._cues:
            self.hush()
            self._audience.failed(error)


class Speaker:
    def __init__(self, player: Player, voice: TextToSpeech, renderer: Worker, earcons: bool) -> None:
        self._player, self._voice, self._renderer, self._earcons = player, voice, renderer, earcons
        self._notices: list[str] = []

    def obey(self, command: Hush | Play | Announce | Chime, settings: Settings) -> None:
        staging = ReplyRenderer(self._voice, replace(settings, earcons=settings.earcons and self._earcons))
        match command:
            case Hush():
                self._player.hush()
            case Play(listening_gap, notices_only):
                notices, self._notices = chain.from_iterable(map(staging.notice, self._notices)), []
                self._player.play(replace(staging, listening_gap=listening_gap), notices, notices_only)
            case Announce(text):
                self._notices.append(text)
            case Chime(earcon):
                self._player.sound(staging.chime(earcon))

    def rehearse(self, reply: Reply, settings: Settings) -> None:
        """Gets the first sound into the voice's cache. Any fault will show again if the reply is played."""
        cues = ReplyRenderer(self._voice, settings).reply(reply, Progress(0))
        self._renderer.run(lambda: next(cues, None), ignore, ignore)
