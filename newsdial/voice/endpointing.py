"""Endpointing: whether a speaker has finished. The words decide how long a silence that takes. Times are seconds."""

from dataclasses import dataclass

import numpy as np

from newsdial.dialogue.addressee import UtteranceKind
from newsdial.voice.events import SpeculationResult

# From benchmarks.reply_gap. Recognising, planning and rendering start at _PAUSE and last until about _QUICKEST, so that
# wait costs nothing. A shorter pause falls more often inside a word, and each false start is recognised again.
_PAUSE = 0.06
_QUICKEST = 0.16
# From the tuning half of benchmarks.barge_in. Its hesitations last 1.7 s and come at a completeness under 0.35, while
# whole requests are above 0.45. Where there is some doubt, the wait outlasts the pause at a comma.
SLOWEST = 2.5
_COMPLETENESS = (0.35, 0.45, 0.85, 0.95)
_WAIT = (SLOWEST, 0.32, 0.3, _QUICKEST)

# Set by hand. Nobody waits for a reply to these, and they may yet turn into a request.
_AT_LEAST = {
    UtteranceKind.REQUEST: _QUICKEST,
    UtteranceKind.WAKE: 0.4,
    UtteranceKind.SIDE_TALK: 0.6,
    UtteranceKind.NOISE: 0.3,
    UtteranceKind.ECHO: 0.3,
}
_RAMBLING, _RAMBLING_PAUSE = 5.0, 0.3  # so long an utterance is costly to recognise again, and is seldom a request
_OVERDUE = 0.8  # when the words are late, as on a busy machine, a silence this long ends the turn without them
LONGEST_REQUEST, LONGEST_INTERRUPTION = 15.0, 9.0


@dataclass
class Endpointer:
    """The timing of one open utterance."""

    began: float
    last_voice: float
    turn: int | None = None  # of the speculation on this pause
    result: SpeculationResult | None = None

    @property
    def length(self) -> float:
        return self.last_voice - self.began

    @property
    def may_be_request(self) -> bool:
        """Whether the speaker has paused, and nothing yet says that this was anything else."""
        return self.turn is not None and (self.result is None or self.result.kind == UtteranceKind.REQUEST)

    def should_speculate(self, now: float) -> bool:
        return self.turn is None and self._silence(now) >= (_PAUSE if self.length < _RAMBLING else _RAMBLING_PAUSE)

    def is_overdue(self, now: float) -> bool:
        return self.turn is not None and self.result is None and self._silence(now) > _OVERDUE

    def ended_as(self, now: float, patience: float) -> UtteranceKind | None:
        if self.result is None:
            return None
        by_words = float(np.interp(self.result.completeness, _COMPLETENESS, _WAIT))
        wait = patience * max(_AT_LEAST[self.result.kind], by_words)
        return self.result.kind if self._silence(now) >= wait else None

    def _silence(self, now: float) -> float:
        return now - self.last_voice + 1e-6  # whole frames must not fall short by rounding
