"""Times newsdial talk and the stock loop from outside, through a virtual sound card with echo at -6 dB.

It runs in real time, about ten seconds a request for newsdial and more for the stock loop. Use an idle machine.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import EDITION, SHARED
from benchmarks.talking import outside
from benchmarks.talking.requests import NOW, fresh_requests, hesitant_requests, said
from newsdial.settings import SettingsFile
from newsdial.tts.voices import SYSTEM

STOCK_LOOP = SHARED.parent / "tools" / "stock-loop"
PROGRAMS = ("piper", "pyttsx3", "stock")
_EACH_LAUNCH = 10  # requests, so that a tenth of them are the first after a launch
Timings = list[dict[str, int | None]]


def command(program: str, args: argparse.Namespace, home: Path) -> list[str | Path]:
    feeds = [part for feed in args.feed or [EDITION] for part in ("--feed", feed)]
    options = ["talk", *feeds, "--now", args.now, "--home", home, "--asr-model", args.asr_model]
    if program == "pyttsx3":
        SettingsFile(home / "settings.toml").change(voice=SYSTEM)
    return [*((sys.executable, STOCK_LOOP) if program == "stock" else outside.NEWSDIAL), *options]


def launch(program: Sequence[str | Path], room: outside.Environment, idle: float) -> tuple[float, float]:
    """Seconds until the greeting is printed, which is when it begins to listen; and its share of a core at rest."""
    began = time.monotonic()
    with outside.running(program, room) as process:
        assert process.stdout
        process.stdout.readline()
        listening = time.monotonic() - began
        time.sleep(idle)
        return listening, outside.share_of_a_core(process.pid, idle) if idle else 0.0


def converse(
    program: Sequence[str | Path], room: outside.Environment, stop: Path, requests: list[Path]
) -> tuple[Timings, float]:
    """What scripts/reply-gap reports, and the peak megabytes of the program with its children."""
    timer = [sys.executable, outside.SCRIPTS / "reply-gap", "--stop", stop, *requests, "--", *program]
    peak = 0.0
    with outside.running(timer, room) as process:
        while process.poll() is None:
            own = [child for child in outside.family(process.pid)[1:] if "python" in outside.name(child)]
            peak = max(peak, outside.usage(own).megabytes)
            time.sleep(1)
        assert process.stdout
        return [json.loads(line) for line in process.stdout], peak


def measure(name: str, args: argparse.Namespace, folder: Path) -> dict[str, str]:
    texts = fresh_requests(args.split)[-args.requests :]  # the first ones have been tuned on
    sounds = [*(said(text, n) for n, text in enumerate(texts)), *hesitant_requests(args.split, args.hesitant)]
    files = [outside.saved(sound, folder / f"{n}.wav") for n, sound in enumerate(sounds)]
    stop = outside.saved(said("stop", 1), folder / "stop.wav")
    program, at_rest = command(name, args, folder / name), {}
    with outside.virtual_room(echo_db=-6) as room:
        if name != "stock":
            launch(program, room, idle=0)  # stores the news
            listening, cpu = launch(program, room, idle=15)
            at_rest = {"Launch to listening": f"{listening:.2f} s", "CPU while waiting": f"{cpu:.1%}"}
        runs = [
            converse(program, room, stop, files[at : at + _EACH_LAUNCH]) for at in range(0, len(files), _EACH_LAUNCH)
        ]
    timings, peak = [timing for run, _ in runs for timing in run], max(peak for _, peak in runs)
    if args.verbose:
        print(name, *zip([*texts, *["(hesitant)"] * args.hesitant], timings, strict=False), sep="\n", file=sys.stderr)
    return figures(timings[: len(texts)], timings[len(texts) :]) | at_rest | {"Peak memory": f"{peak:.0f} MB"}


def figures(fluent: Timings, hesitant: Timings) -> dict[str, str]:
    def percentile(key: str, rank: int) -> str:
        values = [value for timing in fluent if (value := timing[key]) is not None and value >= 0]
        return f"{np.percentile(values, rank):.0f} ms" if values else "-"

    def gap(timings: Timings, rank: int) -> str:
        """A request that was cut off or not answered counts as slower than any other."""
        gaps = [np.inf if timing["gap"] is None or timing["gap"] < 0 else timing["gap"] for timing in timings]
        value = np.percentile(gaps, rank, method="inverted_cdf")
        return f"{value:.0f} ms" if np.isfinite(value) else "a miss"

    def cut_off(timings: Timings) -> str:
        return f"{sum((timing['gap'] or 0) < 0 for timing in timings)} of {len(timings)}"

    return {
        "End of request to first word, median": gap(fluent, 50),
        "The same, 95th percentile": gap(fluent, 95),
        "The first request after a launch, median": gap(fluent[::_EACH_LAUNCH], 50),
        "Requests with no reply": f"{sum(timing['gap'] is None for timing in fluent)} of {len(fluent)}",
        "Fluent requests cut off": cut_off(fluent),
        "Longest silence in a reply's first 3 s": percentile("hole", 100),
        'Start of "stop" to silence, median': percentile("hush", 50),
        "Requests with a 1.7 s pause cut off": cut_off(hesitant),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feed", action="append", help="repeatable; the real edition by default")
    parser.add_argument("--now", default=NOW)
    parser.add_argument("--asr-model", default=outside.vosk_model())
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=PROGRAMS)
    parser.add_argument("--split", choices=("tune", "report"), default="report")
    parser.add_argument("--requests", type=int, default=60)
    parser.add_argument("--hesitant", type=int, default=5)
    parser.add_argument("--verbose", action="store_true", help="print each request's timings too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        columns = [measure(name, args, Path(folder)) for name in args.programs]
    print("| Measure |", " | ".join(args.programs), "|\n|---|" + "---|" * len(columns))
    for row in dict.fromkeys(row for column in columns for row in column):
        print(f"| {row} |", " | ".join(column.get(row, "-") for column in columns), "|")


if __name__ == "__main__":
    main()
