"""Runs scripted dialogues, and fails if an expectation does."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from newsdial.cli.inputs import SoundInput
from newsdial.cli.options import add_conversation_options, path
from newsdial.cli.script_format import read_script
from newsdial.cli.transcript import Transcript
from newsdial.errors import Problem

if TYPE_CHECKING:
    from newsdial.cli.script_runner import ScriptRunner


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=path, metavar="FILE", help="a transcript with expectations")
    parser.add_argument("--spoken", action="store_true", help="voice the user's turns and recognise them")
    add_conversation_options(parser)
    parser.set_defaults(home=None)  # so that a script never touches the listener's own history


def run(args: Namespace) -> int:
    from newsdial.cli.script_runner import ScriptRunner, open_synthetic_user

    args.sample = args.sample or not (args.feed or args.home)
    with open_synthetic_user(SoundInput(args.asr_model, args.home)) if args.spoken else nullcontext() as user:
        runner = ScriptRunner(Transcript(args), user)
        passed = sum(_passes(file, runner, args) for file in args.files)
    runner.transcript.line(f"Scripts: {passed} passed, {len(args.files) - passed} failed")
    return int(passed < len(args.files))


def _passes(file: Path, runner: ScriptRunner, args: Namespace) -> bool:
    runner.transcript.line(f"Script {file}")
    try:
        with TemporaryDirectory(prefix="newsdial-script-", ignore_cleanup_errors=True) as scratch:
            faults = runner.play(read_script(file), Namespace(**vars(args) | {"home": args.home or Path(scratch)}))
            complaints = [f"{file}:{line}: {fault}" for line, fault in faults]
    except Problem as problem:
        complaints = [str(problem)]
    runner.transcript.line("\n".join([*complaints, "Failed.\n" if complaints else "Passed.\n"]))
    return not complaints
