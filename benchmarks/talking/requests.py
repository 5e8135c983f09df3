"""Spoken requests for the benchmarks of turn-taking."""

import json
import random

import numpy as np

from benchmarks import DATA
from benchmarks.hearing.speech import ROOMS, VOICES, spoken
from newsdial.sound import Sound, silence
from newsdial.tts.shaping import trimmed, with_gaps

NOW = "2026-08-13T14:00:00Z"
HESITATION = 1.7  # seconds
_REQUESTS = DATA / "requests.jsonl"
_LEFT_HANGING = {"about", "on", "from", "in", "with", "of", "for", "the"}


def fresh_requests(split: str) -> list[str]:
    """Requests for news that need no earlier turn, all different, in a fixed shuffled order."""
    records = map(json.loads, _REQUESTS.read_text(encoding="utf-8").splitlines())
    kinds = {"paper", "name", "topic", "source", "genre"}
    texts = sorted({r["say"] for r in records if r["split"] == split and r["kind"] in kinds and not r["before"]})
    return random.Random(0).sample(texts, len(texts))


def said(text: str, number: int) -> Sound:
    """By each synthetic voice in turn, in a quiet room."""
    return spoken(text, VOICES[number % len(VOICES)], ROOMS["quiet"])


def hesitant_requests(split: str, count: int) -> list[Sound]:
    """Each pauses after a word that leaves it unfinished."""
    halves = [parts for text in fresh_requests(split) if (parts := _halves(text))][:count]
    return [
        _padded(with_gaps([trimmed(said(part, n)) for part in parts], HESITATION)) for n, parts in enumerate(halves)
    ]


def _halves(text: str) -> tuple[str, ...]:
    words = text.split()
    cut = max((n for n in range(2, len(words)) if words[n - 1] in _LEFT_HANGING), default=0)
    return (" ".join(words[:cut]), " ".join(words[cut:])) if cut else ()


def _padded(sound: Sound) -> Sound:
    return Sound(np.concatenate([margin := silence(0.3).at(sound.rate), sound.samples, margin]), sound.rate)
