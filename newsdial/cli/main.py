"""Chooses the command. Only its module is imported, so that start-up stays quick."""

import argparse
import importlib
import io
import os
import sys
import threading
from pathlib import Path
from types import ModuleType

COMMANDS = {
    "talk": "hold a spoken conversation",
    "chat": "hold a typed conversation",
    "script": "run scripted dialogues",
    "pipe": "JSON lines in and out, for other programs",
    "parse": "show how a sentence is understood",
    "briefing": "write a bulletin as audio or text",
    "feeds": "list and change subscriptions",
    "setup": "download the models",
    "doctor": "check the microphone, loudspeaker, models and feeds",
    "train": "rebuild the decoder from grammars/ and ontology/",
    "evaluate": "train and score a decoder on a corpus",
}
# What a shell reports for a program that these signals ended.
_INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(argv: list[str] | None = None) -> int:
    _accept_any_character()
    threading.excepthook = lambda raised: _report(raised.exc_value or raised.exc_type())
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Otherwise Python tries the pipe again as it exits, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        _report(error)
        return 1


def _run(argv: list[str]) -> int:
    args = _parser(argv[0] if argv else "").parse_args(argv)
    if getattr(args, "plain", False):
        os.environ["NEWSDIAL_PLAIN"] = "1"  # for downloads, which any stage and any worker may start
    if getattr(args, "diagnostics", None):
        _log_to(args.diagnostics)
    status = int(args.run(args))
    sys.stdout.flush()
    return status


def _parser(first: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="newsdial",
        description="A news reader that you hold a conversation with.",
        epilog="With no command it talks, and opens chat where that cannot work. For options: newsdial COMMAND --help",
    )
    if not first or (first.startswith("-") and first not in ("-h", "--help")):
        parser.set_defaults(run=_load("talk", parser).run_or_chat)
        return parser
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=job)
        if name == first:
            _load(name, command)
    return parser


def _load(name: str, parser: argparse.ArgumentParser) -> ModuleType:
    module = importlib.import_module(f"newsdial.cli.{name}")
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    return module


def _log_to(path: Path) -> None:
    """Only newsdial's own loggers, which are never given words. Those of libraries hold addresses."""
    import logging

    from newsdial.files import open_log

    handler = logging.StreamHandler(open_log(path))
    handler.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(module)s: %(message)s"))
    logging.getLogger("newsdial").addHandler(handler)
    logging.getLogger("newsdial").setLevel(logging.INFO)


def _accept_any_character() -> None:
    """A terminal that cannot show a letter of a headline shows a question mark."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
            stream.reconfigure(errors="replace")


def _report(error: BaseException) -> None:
    from newsdial.errors import explained

    print(explained(error), file=sys.stderr)
