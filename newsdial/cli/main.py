"""Chooses the command. Only its module is imported, so that start-up stays quick."""

import argparse
import importlib
import sys

from newsdial.errors import Problem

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


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="newsdial", description="A news reader that you hold a conversation with.")
    commands = parser.add_subparsers(title="commands", required=True)
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=job)
        if argv[:1] == [name]:
            module = importlib.import_module(f"newsdial.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except Problem as problem:
        print(problem, file=sys.stderr)
        return 1
