"""Puts a conversation together from a run's options."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from newsdial.conversation.conversation import Conversation
from newsdial.conversation.keeper import Keeper
from newsdial.dialogue.learned import Learned
from newsdial.dialogue.policy import Rules
from newsdial.news.newsroom import Newsroom
from newsdial.slu.acts import Decoder
from newsdial.slu.decoder import load_decoder


@dataclass(frozen=True)
class Options:
    home: Path
    feeds: tuple[str, ...] = ()
    sample: bool = False
    now: datetime | None = None
    asr_model: Path | None = None
    policy: str = "learned"


@contextmanager
def open_conversation(options: Options, decoder: Decoder | None = None) -> Iterator[Conversation]:
    now = _clock(options.now)
    policy = Learned.read() if options.policy == "learned" else Rules()
    with (
        Newsroom.open(options.home, options.feeds, options.sample, now) as newsroom,
        closing(Keeper(options.home, newsroom)) as keeper,
    ):
        yield Conversation(options.home, newsroom, keeper, decoder or load_decoder(options.home), policy, now)


def _clock(start: datetime | None) -> Callable[[], datetime]:
    """Local time, running on from `start` if one is given."""
    if start is None:
        return lambda: datetime.now().astimezone()
    began = time.monotonic()
    return lambda: start.astimezone() + timedelta(seconds=time.monotonic() - began)
