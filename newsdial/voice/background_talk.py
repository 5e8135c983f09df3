"""Notices a radio, a television or a conversation: speech that is for someone else, and that keeps coming."""

from dataclasses import dataclass

from newsdial.audio.frames import FRAME_SECONDS
from newsdial.dialogue.addressee import OtherVoices

# Seconds, from the tuning half of benchmarks.other_voices.
_PRESENT, _MOST = 4.0, 14.0
_LEAST_COUNTED, _MOST_COUNTED = 1.0, 3.0  # of one utterance, so that no single remark is taken for a radio
_REGARDLESS = 1.5  # its weight if it went on over newsdial's voice, or straight after a request
_TURN_GAP, _FADING = 2.0, 0.3  # the evidence fades by so much a second, once a silence outlasts a gap between turns


@dataclass
class BackgroundTalk:
    _evidence: float = 0.0  # seconds of talk
    _silence: float = 0.0
    _last_silence: float = 0.0  # before the voice that is now heard

    @property
    def level(self) -> OtherVoices:
        if self._evidence >= _PRESENT:
            return OtherVoices.PRESENT
        if self._evidence <= 0:
            return OtherVoices.NONE
        return OtherVoices.SUSPECTED if self._last_silence < _TURN_GAP else OtherVoices.LATELY

    def hear(self, voice: bool) -> None:
        """Counts one frame."""
        self._last_silence = self._silence if voice and self._silence else self._last_silence
        self._silence = 0 if voice else self._silence + FRAME_SECONDS
        if self._silence > _TURN_GAP:
            self._evidence = max(self._evidence - _FADING * FRAME_SECONDS, 0)

    def overhear(self, seconds: float, regardless: bool) -> None:
        counted = min(max(seconds, _LEAST_COUNTED) * (_REGARDLESS if regardless else 1), _MOST_COUNTED)
        self._evidence = min(self._evidence + counted, _MOST)
