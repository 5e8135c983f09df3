"""The user of a spoken script, who keeps one voice and speed whatever the script does to the newsreader's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from newsdial import models
from newsdial.asr.hypotheses import Recognition
from newsdial.cli.inputs import Hearing
from newsdial.conversation.conversation import Conversation
from newsdial.settings import Settings
from newsdial.sound import Sound
from newsdial.tts.narrator import Narrator, open_voice
from newsdial.tts.voices import SYSTEM, Voice

_MANNER = Settings(words_per_minute=160)
_LEAD_IN = 0.3  # seconds of silence round a turn, as talk gives the recogniser


@dataclass(frozen=True)
class Speaker:
    narrator: Narrator
    hearing: Hearing

    def say(self, text: str) -> Sound:
        said = self.narrator.render(text, _MANNER)
        return Sound(np.pad(said.samples, round(_LEAD_IN * said.rate)), said.rate)

    def heard(self, text: str, conversation: Conversation) -> Recognition:
        return self.hearing.of_sound(self.say(text), conversation)


@contextmanager
def open_speaker(hearing: Hearing) -> Iterator[Speaker]:
    with TemporaryDirectory() as home, Narrator(Path(home), _open_steady) as narrator:
        yield Speaker(narrator, hearing)


def _open_steady(name: str) -> Voice:
    if name == SYSTEM or not (model := models.voice(name)):
        return open_voice(name)
    from newsdial.cli.scripting.steady_voice import SteadyVoice

    return SteadyVoice(model)
