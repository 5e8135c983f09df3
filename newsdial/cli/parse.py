"""Shows how one request is understood. Nothing is changed, and no news is fetched unless a feed is named."""

from argparse import ArgumentParser, Namespace

from newsdial.cli import inputs
from newsdial.cli.options import add_conversation_options, open_from, path
from newsdial.cli.transcript import Transcript


def add_arguments(parser: ArgumentParser) -> None:
    request = parser.add_mutually_exclusive_group(required=True)
    about = 'a sentence, or an N-best list such as "read the third 0.6 | read the first 0.4"'
    request.add_argument("text", nargs="*", default=[], metavar="TEXT", help=about)
    request.add_argument("--audio", type=path, metavar="FILE", help="a recording of the request")
    add_conversation_options(parser)
    parser.set_defaults(explain=True)


def run(args: Namespace) -> int:
    args.sample = not args.feed
    text = " ".join(args.text)
    with open_from(args) as conversation:
        if args.audio:
            recognition = inputs.SoundInput(args.asr_model, args.home).of_file(args.audio, conversation)
        else:
            recognition = inputs.unsure(text) if "|" in text else inputs.typed(text)
        Transcript(args).reasoning(conversation.plan(recognition))
    return 0
