"""Everything that talk says or sounds: replies, notices and earcons."""

from dataclasses import replace
from itertools import chain

from newsdial.conversation.talk.cues import Staging, Voice
from newsdial.conversation.talk.player import Player
from newsdial.conversation.talk.signals import Announce, Chime, Hush, Play
from newsdial.conversation.talk.workers import Worker, ignore
from newsdial.dialogue.reply import Progress, Reply
from newsdial.settings import Settings


class Speaker:
    def __init__(self, player: Player, voice: Voice, renderer: Worker, earcons: bool) -> None:
        self._player, self._voice, self._renderer, self._earcons = player, voice, renderer, earcons
        self._notices: list[str] = []

    def obey(self, command: Hush | Play | Announce | Chime, settings: Settings) -> None:
        staging = Staging(self._voice, replace(settings, earcons=settings.earcons and self._earcons))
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
        cues = Staging(self._voice, settings).reply(reply, Progress(0))
        self._renderer.run(lambda: next(cues, None), ignore, ignore)
