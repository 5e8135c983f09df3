"""The options that the commands share, and the conversation that they describe."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from newsdial.files import default_home
from newsdial.text import printable

if TYPE_CHECKING:
    from newsdial.conversation.conversation import Conversation

DECODERS = ("hvs", "flat", "svm", "crf", "elman", "jordan", "lstm")
REFRESH_WAIT = 120  # seconds


def add_home_option(parser: ArgumentParser) -> None:
    about = "where settings and listening history live (or set NEWSDIAL_HOME)"
    parser.add_argument("--home", type=path, default=str(default_home()), metavar="DIR", help=about)


def add_model_option(parser: ArgumentParser) -> None:
    about = "a Vosk model folder (or set NEWSDIAL_ASR_MODEL)"
    default = os.environ.get("NEWSDIAL_ASR_MODEL") or None
    parser.add_argument("--asr-model", type=path, default=default, metavar="DIR", help=about)


def add_plain_option(parser: ArgumentParser) -> None:
    about = "print bare lines, for a screen reader (or set NEWSDIAL_PLAIN)"
    parser.add_argument("--plain", action="store_true", default=bool(os.environ.get("NEWSDIAL_PLAIN")), help=about)


def add_news_options(parser: ArgumentParser) -> None:
    news = parser.add_mutually_exclusive_group()
    about = "a feed, or a folder of them, in place of the subscriptions; repeatable"
    news.add_argument("--feed", action="append", default=[], metavar="PATH_OR_URL", help=about)
    news.add_argument("--sample", action="store_true", help="the fictional sample edition")
    parser.add_argument("--now", type=moment, metavar="ISO_TIME", help="the time at start-up, for replaying old news")


def add_conversation_options(parser: ArgumentParser) -> None:
    add_news_options(parser)
    add_home_option(parser)
    add_model_option(parser)
    parser.add_argument("--decoder", choices=DECODERS, default="hvs", type=str.lower, help="what finds the meaning")
    parser.add_argument("--policy", choices=("rules", "learned"), default="rules", help="what decides when to ask")
    parser.add_argument("--explain", action="store_true", help="show the reasoning behind each turn")
    about = "append what each part does, and when, to this file; it holds no speech"
    parser.add_argument("--diagnostics", type=path, metavar="FILE", help=about)
    add_plain_option(parser)
    parser.set_defaults(or_sample=False)


def path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path.expanduser raises on an unknown user


def moment(text: str) -> datetime:
    """A time with no zone is local."""
    try:
        time = datetime.fromisoformat(text.strip().upper())
        if not 1971 <= time.year <= 2999:
            raise ValueError
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a time such as 2026-08-13T14:00:00Z") from None
    return time if time.tzinfo else time.astimezone()


def print_aside(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def open_from(args: Namespace, announce: Callable[[str], object] = print_aside) -> Iterator[Conversation]:
    """With `args.or_sample`, a listener who has no news and can get none is given the sample edition."""
    with _open(args, args.sample, announce) as conversation:
        if args.sample or args.feed or not args.or_sample or _has_news(conversation):
            yield conversation
            return
    print("I have no news stored and could fetch none. Check the network, or run newsdial doctor.", file=sys.stderr)
    with _open(args, True, announce) as conversation:
        yield conversation


def _has_news(conversation: Conversation) -> bool:
    from newsdial.conversation.tasks import EMPTY_WAIT

    if not conversation.newsroom.edition.outlets:
        print("Fetching the news.", file=sys.stderr)
        conversation.newsroom.wait_for_news(EMPTY_WAIT)
        conversation.catch_up()
    return bool(conversation.newsroom.edition.outlets)


def _open(args: Namespace, sample: bool, announce: Callable[[str], object]) -> AbstractContextManager[Conversation]:
    from newsdial.conversation.conversation import Options, open_conversation
    from newsdial.slu.decoder import load_decoder

    options = Options(args.home, tuple(args.feed), sample, args.now, args.policy)
    if args.decoder == "hvs":
        return open_conversation(options, load_decoder(args.home, announce))
    from newsdial.lab.chatting import load

    return open_conversation(options, load(args.decoder, args.home))
