"""How long to wait for a speaker. Every time is in seconds."""

from newsdial.voice.events import SpeculationResult

# Recognising, planning and rendering start at this pause and take longer than QUICKEST, so that wait costs nothing.
# A shorter pause falls more often inside a word, and each false start means recognising the utterance again.
PAUSE = 0.06
QUICKEST = 0.16
SLOWEST = 2.5
_FINISHED, _UNFINISHED = 0.8, 0.45  # completeness that earns the quickest and the slowest wait
_AT_LEAST = {"request": QUICKEST, "wake": 0.4, "unmeant": 0.6, "noise": 0.3, "echo": 0.3}

_RAMBLING, _RAMBLING_PAUSE = 5.0, 0.3  # so long an utterance is costly to recognise again, and is seldom a request
LONGEST_REQUEST = 15.0
LONGEST_INTERRUPTION = 9.0
OVERDUE = 0.8  # a verdict so late is waiting for the network


def pause_worth_judging(length: float) -> float:
    return PAUSE if length < _RAMBLING else _RAMBLING_PAUSE


def wait_after(verdict: SpeculationResult, patience: float) -> float:
    """The silence that ends the turn."""
    doubt = min(max((_FINISHED - verdict.completeness) / (_FINISHED - _UNFINISHED), 0.0), 1.0)
    return patience * max(_AT_LEAST[verdict.meaning], doubt**2 * SLOWEST)
