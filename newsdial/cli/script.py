"""Runs scripted dialogues, and fails if an expectation does."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from newsdial.asr.hypotheses import Recognition
from newsdial.cli.inputs import Hearing
from newsdial.cli.options import add_conversation_options, path
from newsdial.cli.scripting.reading import read_script
from newsdial.cli.transcript import Transcript
from newsdial.errors import Problem

if TYPE_CHECKING:
    from newsdial.cli.scripting.playing import Player
    from newsdial.conversation.conversation import Conversation

_LEAD_IN = 0.3  # seconds of silence round a spoken turn, as talk gives the recogniser


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=path, metavar="FILE", help="a transcript with expectations")
    parser.add_argument("--spoken", action="store_true", help="voice the user's turns and recognise them")
    add_conversation_options(parser)
    parser.set_defaults(home=None)  # so that a script never touches the listener's own history


def run(args: Namespace) -> int:
    from newsdial.cli.scripting.playing import Player

    args.sample = args.sample or not (args.feed or args.home)
    with ExitStack() as stack:
        player = Player(
            Transcript(args), stack.enter_context(_voice(Hearing(args.asr_model, args.home))) if args.spoken else None
        )
        passed = sum(_passes(file, player, args) for file in args.files)
    player.transcript.line(f"Scripts: {passed} passed, {len(args.files) - passed} failed")
    return int(passed < len(args.files))


def _passes(file: Path, player: "Player", args: Namespace) -> bool:
    player.transcript.line(f"Script {file}")
    try:
        with _scratch_home() as scratch:
            faults = player.play(read_script(file), Namespace(**vars(args) | {"home": args.home or Path(scratch)}))
            complaints = [f"{file}:{line}: {fault}" for line, fault in faults]
    except Problem as problem:
        complaints = [str(problem)]
    player.transcript.line("\n".join([*complaints, "Failed.\n" if complaints else "Passed.\n"]))
    return not complaints


@contextmanager
def _voice(hearing: Hearing) -> Iterator[Callable[[str, "Conversation"], Recognition]]:
    """The user keeps one voice and speed, whatever the script does to the newsreader's."""
    import numpy as np

    from newsdial.settings import Settings
    from newsdial.sound import Sound
    from newsdial.tts.narrator import Narrator

    def hear(text: str, conversation: "Conversation") -> Recognition:
        said = narrator.render(text, Settings(words_per_minute=160))
        return hearing.of_sound(Sound(np.pad(said.samples, round(_LEAD_IN * said.rate)), said.rate), conversation)

    with _scratch_home() as home, Narrator(Path(home)) as narrator:
        yield hear


def _scratch_home() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="newsdial-script-", ignore_cleanup_errors=True)
