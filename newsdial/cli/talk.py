"""newsdial talk, and newsdial with no command: the microphone and the loudspeaker."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from newsdial.cli.options import add_conversation_options, path
from newsdial.errors import explained
from newsdial.language import phrase


def add_arguments(parser: ArgumentParser) -> None:
    add_conversation_options(parser)
    parser.add_argument("--log", type=path, metavar="FILE", help="append each turn to this file, as a line of JSON")
    parser.add_argument("--no-earcons", action="store_true", help="make no sounds but speech")


def run(args: Namespace) -> int:
    return 0 if _talked(args) else 1


def run_or_chat(args: Namespace) -> int:
    from newsdial.cli import chat

    if _talked(args, otherwise=phrase("start.chat_instead")):
        return 0
    return chat.run(Namespace(**vars(args), speak=False))


def _talked(args: Namespace, otherwise: str = "") -> bool:
    """A listener may have no screen, so a failure is spoken too."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        try:
            from newsdial.cli.live import launch

            launch(args)
        except BrokenPipeError:
            raise
        except Exception as error:
            message = f"{explained(error)}\n{otherwise}".strip()
            print(message, file=sys.stderr)
            from newsdial.voice.output_only import say_if_possible

            say_if_possible(args.home, message)
            return False
    return True
