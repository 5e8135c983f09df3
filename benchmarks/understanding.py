"""How often a request gets what it asked for, typed and spoken, beside the stock loop.

The requests are model-written and model-labelled. Spoken ones are synthetic voices in a recorded room with recorded
noise; the one-word commands and the bystanders are people.
"""

import argparse
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

from benchmarks.hearing import humans
from benchmarks.hearing.ablation import ablated
from benchmarks.hearing.errors import KINDS, Hearing, hearing
from benchmarks.hearing.speech import HELD_OUT_VOICE, ROOMS
from benchmarks.hearing.systems import Newsdial, Reader, begin, newsdial, stock_loop
from benchmarks.hearing.tasks import read_tasks
from benchmarks.hearing.trials import Trial, spoken_trial, typed_trial, voiced_tasks
from newsdial import models

_NOISY = (ROOMS["30dB"], ROOMS["10dB"])
_BANDS = 5  # of confidence

Measures = Iterator[tuple[str, str]]


def typed(reader: Reader, split: str) -> Measures:
    trials = [typed_trial(reader, task) for task in read_tasks(split)]
    yield "Typed, right", _rate(trial.right for trial in trials)
    yield "Typed, the paper's requests", _rate(trial.right for trial in trials if trial.task.kind == "paper")
    _show_failures(trials)


def spoken(reader: Reader, split: str) -> Measures:
    papers = [(task, voice) for task, voice in voiced_tasks(split) if task.kind == "paper"]
    trials = [spoken_trial(reader, task, voice, ROOMS["quiet"]) for task, voice in papers]
    yield "Quiet room, the paper's requests", _rate(trial.right for trial in trials)
    for room in _NOISY:
        trials = [spoken_trial(reader, task, voice, room) for task, voice in voiced_tasks(split)]
        yield f"{room.name}, right", _rate(trial.right for trial in trials)
        yield f"{room.name}, held-out voice", _rate(trial.right for trial in trials if trial.voice == HELD_OUT_VOICE)
        yield f"{room.name}, wrong stories without asking", _rate(trial.wrong_story for trial in trials)
        yield f"{room.name}, right within three turns", _rate(trial.right_in_the_end for trial in trials)
        _show_failures(trials)


def people(reader: Reader, split: str) -> Measures:
    obeyed, replies = [], []
    for word, sound in humans.commands(split):
        begin(reader, ["the news"])
        obeyed.append(humans.is_obeyed(word, reader.hear(sound)))
    yield "Human stop, yes, no, one, two, three after a list", _rate(obeyed)
    for _, sound in humans.clips("bystanders", split):
        reader.reset()
        replies.append(reader.hear(sound))
    yield "Bystander clips acted on or asked about", _rate(reply["action"] != "ignore" for reply in replies)
    refused = (reply["action"] == "ignore" and bool(reply.get("say")) for reply in replies)
    yield "Bystander clips told that it cannot do that", _rate(refused)


def ablation(system: Newsdial, split: str) -> None:
    tasks = list(voiced_tasks(split))
    totals: dict[str, Counter[tuple[str, str]]] = {room.name: Counter() for room in _NOISY}
    for room in _NOISY:
        for task, voice in tasks:
            totals[room.name].update(ablated(system, task, voice, room))
    columns = [(room, outcome) for room in totals for outcome in ("right", "wrong")]
    stages = dict.fromkeys(stage for stage, _ in totals[_NOISY[0].name])
    rows = ([stage, *(f"{totals[room][stage, what] / len(tasks):.1%}" for room, what in columns)] for stage in stages)
    _table([f"{len(tasks)} requests", *map(", ".join, columns)], rows)


def errors(system: Newsdial, split: str) -> None:
    bands = [f"{band / _BANDS:g} to {(band + 1) / _BANDS:g}" for band in range(_BANDS)]
    for room in ROOMS.values():
        hearings = [heard for task, voice in voiced_tasks(split) if (heard := hearing(system, task, voice, room))]
        headings = [room.name, "share", *bands, "mean runner-up", "truth lower down", "wrong again", "same error again"]
        _table(headings, (_error_row(kind, hearings) for kind in KINDS))


def _error_row(kind: str, hearings: Sequence[Hearing]) -> list[str]:
    chosen = [heard for heard in hearings if heard.kind == kind]
    bands = Counter(min(int(heard.confidence * _BANDS), _BANDS - 1) for heard in chosen)
    return [
        kind,
        _rate(heard.kind == kind for heard in hearings),
        *(str(bands[band]) for band in range(_BANDS)),
        f"{fmean(heard.runner_up for heard in chosen):.2f}" if chosen else "-",
        _rate(heard.truth > 0 for heard in chosen if heard.again),
        _rate(heard.again.kind != "right" for heard in chosen if heard.again),
        _rate(heard.again.goal == heard.goal for heard in chosen if heard.again),
    ]


def _rate(outcomes: Iterable[bool]) -> str:
    counts = Counter(outcomes)
    return f"{counts[True] / counts.total():.1%} ({counts[True]}/{counts.total()})" if counts else "-"


def _show_failures(trials: Iterable[Trial]) -> None:
    """Never those that are reported on, so that nothing gets tuned to them."""
    for trial in trials:
        task, reply = trial.task, trial.first_reply
        if not trial.right and task.split == "tune" and "annotation" in reply:  # the stock loop gives none
            heard = f" ({trial.voice}: {reply['heard']})" if trial.voice else ""
            said = " > ".join([*task.before, task.say])
            print(f"    {said}{heard}: {reply['annotation']} {reply['confidence']:.2f}, {reply['action']}")


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(
        "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows)),
        end="\n\n",
        flush=True,
    )


_COMPARED: dict[str, Callable[[Reader, str], Measures]] = {"typed": typed, "spoken": spoken, "people": people}
_INSIDE = {"ablation": ablation, "errors": errors}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=[*_COMPARED, *_INSIDE], help="repeatable; all by default")
    parser.add_argument("--split", choices=["tune", "report"], default="report", help="tune also lists its failures")
    parser.add_argument("--no-stock", action="store_true", help="leave out the stock loop")
    parser.add_argument("--asr-model", type=Path, default=os.environ.get("NEWSDIAL_ASR_MODEL"))
    args = parser.parse_args()
    model = models.recogniser(args.asr_model)
    with ExitStack() as stack:
        system = stack.enter_context(newsdial(model))
        readers: dict[str, Reader] = {} if args.no_stock else {"Stock loop": stack.enter_context(stock_loop(model))}
        readers["newsdial"] = system
        for part in args.part or [*_COMPARED, *_INSIDE]:
            if part in _INSIDE:
                _INSIDE[part](system, args.split)
            else:
                columns = [dict(_COMPARED[part](reader, args.split)) for reader in readers.values()]
                _table([args.split, *readers], ([name, *(column[name] for column in columns)] for name in columns[0]))


if __name__ == "__main__":
    main()
