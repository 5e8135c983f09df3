"""newsdial talk: the microphone and the loudspeaker."""

import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from newsdial.cli.options import add_conversation_options, path


def add_arguments(parser: ArgumentParser) -> None:
    add_conversation_options(parser)
    parser.add_argument("--log", type=path, metavar="FILE", help="append each turn to this file, as a line of JSON")
    parser.add_argument("--no-earcons", action="store_true", help="make no sounds but speech")


def run(args: Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        from newsdial.cli.live import launch

        launch(args)
    return 0
