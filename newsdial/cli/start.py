"""`newsdial` with no command: talk, or chat where talk cannot work."""

import sys
from argparse import ArgumentParser, Namespace

from newsdial.cli import chat, talk
from newsdial.errors import Problem, explained
from newsdial.language import phrase


def add_arguments(parser: ArgumentParser) -> None:
    talk.add_arguments(parser)
    parser.set_defaults(or_sample=True, speak=False)


def run(args: Namespace) -> int:
    try:
        return talk.run(args)
    except Problem as problem:
        print(explained(problem), phrase("start.chat_instead"), sep="\n", file=sys.stderr)
    return chat.run(args)
