"""JSON lines in and out: exactly one reply for each line, whatever the line holds."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from newsdial.cli import inputs
from newsdial.cli.options import add_conversation_options, open_from
from newsdial.cli.transcript import Transcript
from newsdial.dialogue.reply import Action, Line, Reply
from newsdial.errors import Problem, explained

if TYPE_CHECKING:
    from newsdial.conversation.conversation import Conversation
    from newsdial.conversation.turn import Turn

LONGEST_REQUEST = 1_000_000  # bytes
_KINDS = ("text", "audio", "nbest", "reset")
_USAGE = (
    'A request is a JSON object with one of these: "text" and a string, "audio" and a path, '
    '"nbest" and a list of [text, probability] pairs, or "reset" and true.'
)


def add_arguments(parser: ArgumentParser) -> None:
    add_conversation_options(parser)


def run(args: Namespace) -> int:
    from newsdial.conversation.turn import Turn

    sound_input, transcript = inputs.SoundInput(args.asr_model, args.home), Transcript(args, sys.stderr)
    with _claim_standard_output() as out, open_from(args) as conversation:
        for line in inputs.lines(sys.stdin.buffer, LONGEST_REQUEST):
            try:
                turn = _answer(_request(line), conversation, sound_input)
                record = conversation.record(turn)
                transcript.reasoning(turn)
            except Exception as error:  # the caller is waiting for a line, so even a bug must yield one
                record = conversation.record(Turn.wordless(Reply(Action.ERROR, (Line(explained(error)),))))
            print(json.dumps(record), file=out, flush=True)
    return 0


def _claim_standard_output() -> TextIO:
    """From here on, whatever a library or a worker prints goes to standard error."""
    out = os.fdopen(os.dup(1), "w", encoding="ascii", newline="\n")
    os.dup2(2, 1)
    return out


def _request(line: bytes) -> tuple[str, Any]:
    if len(line) > LONGEST_REQUEST:
        raise Problem(f"That request is longer than the limit of {LONGEST_REQUEST:,} bytes.")
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise Problem(f"That line is not JSON in UTF-8. {_USAGE}") from error
    kinds = [kind for kind in _KINDS if request.get(kind) not in (None, False)] if isinstance(request, dict) else []
    if len(kinds) != 1:
        raise Problem(_USAGE)
    return kinds[0], request[kinds[0]]


def _answer(request: tuple[str, Any], conversation: Conversation, sound_input: inputs.SoundInput) -> Turn:
    from newsdial.conversation.turn import Turn

    match request:
        case "text", str(text):
            return conversation.answer(inputs.typed(text))
        case "audio", str(path) if "\0" not in path:
            return conversation.answer(sound_input.of_file(Path(path), conversation))
        case "nbest", list(pairs):
            return conversation.answer(inputs.scored([_alternative(pair) for pair in pairs]))
        case "reset", True:
            conversation.reset()
            return Turn.wordless(Reply(Action.RESET, (Line("This is a new conversation."),)))
    raise Problem(_USAGE)


def _alternative(pair: Any) -> tuple[str, float]:
    match pair:
        case [str(text), int(score) | float(score)] if not isinstance(score, bool):
            return text, score
    raise Problem(_USAGE)
