"""Writes the bulletin that "brief me" would play. Its stories do not count as heard."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from newsdial.cli.options import REFRESH_WAIT, add_conversation_options, open_from, path
from newsdial.cli.transcript import Transcript
from newsdial.dialogue.reply import Reply
from newsdial.errors import Problem
from newsdial.settings import LONGEST_BRIEFING, Settings
from newsdial.slu.acts import Act, ActType, Slot

_TEXT = ("", ".txt", ".text", ".md")
_AUDIO = {".wav": "WAV", ".flac": "FLAC", ".ogg": "OGG", ".mp3": "MP3"}
_RATE = 22_050


def add_arguments(parser: ArgumentParser) -> None:
    about = "ends in .txt, .wav, .flac, .ogg or .mp3; - prints the text"
    parser.add_argument("--out", type=_destination, required=True, metavar="FILE", help=about)
    parser.add_argument("--minutes", type=_minutes, metavar="N", help="how long it should run")
    add_conversation_options(parser)


def run(args: Namespace) -> int:
    with open_from(args) as conversation:
        conversation.newsroom.wait_for_refresh(REFRESH_WAIT)
        conversation.catch_up()
        turn = conversation.plan_act(Act(ActType.BRIEF, (Slot("minutes", args.minutes),) if args.minutes else ()))
        for notice in conversation.newsroom.notices.drain():
            Transcript(args, sys.stderr).line(notice)
    if not turn.reply.stories:
        raise Problem(f"{turn.reply.text} So I wrote no briefing.")
    reply = turn.reply
    if args.out == Path("-"):
        Transcript(args).reply(reply)
        return 0
    with _replacing(args.out) as draft:
        if kind := _AUDIO.get(args.out.suffix.lower()):
            _record(reply, conversation.settings, args.home, draft, kind)
        else:
            draft.write_text(reply.text + "\n", encoding="utf-8")
    print(f"Wrote the briefing to {args.out}")
    return 0


def _destination(text: str) -> Path:
    if (file := path(text)).suffix.lower() not in (*_TEXT, *_AUDIO):
        raise ArgumentTypeError("the name must end in .txt, .wav, .flac, .ogg or .mp3")
    if not file.parent.is_dir():
        raise ArgumentTypeError(f"there is no folder {file.parent}")
    if file.exists() and not file.is_file():
        raise ArgumentTypeError(f"{file} is not an ordinary file; to print the text, give -")
    return file


def _minutes(text: str) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= LONGEST_BRIEFING):
        raise ArgumentTypeError(f"give a whole number from 1 to {LONGEST_BRIEFING}")
    return int(text)


@contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    """A phone that syncs the file never gets half of it, and a failure leaves yesterday's."""
    draft = file.with_name(f".{file.name}.partial")
    try:
        yield draft
        draft.replace(file)
    except OSError as error:
        raise Problem(f"I cannot write {file}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _record(reply: Reply, settings: Settings, home: Path, file: Path, kind: str) -> None:
    import numpy as np
    import soundfile

    from newsdial.tts.synthesiser import Synthesiser
    from newsdial.tts.voices import pause_before

    file.touch()  # libsndfile would not say why it cannot
    try:
        with Synthesiser(home) as synthesiser, soundfile.SoundFile(file, "w", _RATE, 1, format=kind) as out:
            for line in reply.lines:
                out.write(np.zeros(round(pause_before(line.opens, settings) * _RATE), np.float32))
                out.write(synthesiser.render(line.text, settings, line.letters).at(_RATE).clip(-1, 1))
            for notice in synthesiser.notices():
                print(notice, file=sys.stderr)
    except soundfile.LibsndfileError as error:
        raise Problem(f"I could not finish the audio, and the disk may be full: {error.error_string}") from error
