"""Times every command and every kind of turn from outside, with 1,000 and 10,000 stories. Needs Linux."""

import argparse
import json
import os
import pty
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from benchmarks import SHARED
from benchmarks.loopback import serving
from benchmarks.synthetic_news import PLACES, SUBJECTS, write_feeds
from benchmarks.talking.outside import vosk_model
from newsdial.news.stories import Feed
from newsdial.news.subscriptions import Subscriptions
from newsdial.settings import Settings
from newsdial.tts.synthesiser import Synthesiser

ROOT = Path(__file__).parent.parent
ATIS = SHARED / "atis"
NEWSDIAL = (sys.executable, "-m", "newsdial")
PROMPT_DRAWN = b"\x1b[?2004h"  # each prompt turns bracketed paste on
DIALOGUE = (  # in an order that makes sense of each
    ("top stories", "what's the news"),
    ("more headlines", "more"),
    ("list by genre", "any business news"),
    ("list by topic", "anything about the {subject}"),
    ("nothing found", "any news about narwhal juggling"),
    ("list by place", "what's happening in {place}"),
    ("read by number", "read the first one"),
    ("other reports", "who else is covering this"),
    ("read by topic", "read the story about the {subject} in {place}"),
    ("next", "next"),
    ("deeper", "tell me more"),
    ("save", "save this story"),
    ("setting", "{speed}"),
    ("question", "how many people were hurt in the {subject} in {place}"),
    ("follow", "follow {place}"),
    ("what's new", "what's new"),
    ("briefing", "give me a five minute briefing"),
    ("stop", "stop"),
    ("not for it", "set an alarm for seven tomorrow"),
    ("help", "help"),
)

_ALL = "all but questions"

Table = dict[str, dict[str, list[float]]]  # seconds, by row and then by column


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--rounds", type=int, default=20, help="of the dialogue; a fifth as many are spoken")
    parser.add_argument("--only", choices=("commands", "turns", "talk"))
    args = parser.parse_args()
    os.environ["NEWSDIAL_ASR_MODEL"] = os.environ.get("NEWSDIAL_ASR_MODEL") or vosk_model()
    for stories in args.stories:
        with TemporaryDirectory() as scratch:
            print(f"\n## {stories:,} stories", flush=True)
            _measure(Path(scratch), stories, args)


def _measure(work: Path, stories: int, args: argparse.Namespace) -> None:
    feeds = write_feeds(work / "feeds", stories, now=datetime.now(UTC))
    options = ["--feed", str(work / "feeds"), "--home", str(work / "home")]
    first = _seconds(partial(_run, "pipe", *options))
    if args.only in (None, "commands"):
        _show("Command", {"first reading of the feeds": {"": [first]}} | _commands(work, feeds, options))
    if args.only in (None, "turns"):
        _show("Turn", _turns(work, options, args.rounds))
    if args.only in (None, "talk"):
        news = ("--feed", str(work / "feeds"), "--now", datetime.now(UTC).isoformat())
        gap = ("benchmarks.reply_gap", "--programs", "piper", "--requests", str(args.rounds), "--hesitant", "0")
        print("\n" + _output(sys.executable, "-m", *gap, *news))


def _commands(work: Path, feeds: Sequence[Path], options: Sequence[str]) -> Table:
    (script := work / "script.txt").write_text("user: what's the news\nuser: read the first one\n")
    with _subscribed(work / "subscriber", feeds) as home:
        quick = {
            "--help": ["--help"],
            "feeds list": ["feeds", "list", *home],
            "feeds refresh": ["feeds", "refresh", *home],
            "feeds export": ["feeds", "export", *home],
            "pipe": ["pipe", *options],
            "parse": ["parse", "what's the news", *options],
            "script": ["script", str(script), *options],
            "briefing as text": ["briefing", "--out", str(work / "briefing.txt"), *options],
            "setup": ["setup", *home],
        }
        times = {name: [_seconds(partial(_run, *command)) for _ in range(5)] for name, command in quick.items()}
        times["chat, to its prompt"] = [_seconds_to_prompt(home) for _ in range(5)]
        times["doctor"] = [_seconds(partial(_run, "doctor", "--plain", *home, room=True))]
    slow = {
        "briefing of one minute as MP3": ["briefing", "--minutes", "1", "--out", str(work / "briefing.mp3"), *options],
        "train": ["train", "--home", str(work / "trainer")],
    } | ({"evaluate hvs on ATIS": ["evaluate", str(ATIS), "--decoder", "hvs"]} if ATIS.is_dir() else {})
    times |= {name: [_seconds(partial(_run, *command))] for name, command in slow.items()}
    return {name: {"": seconds} for name, seconds in times.items()}


def _turns(work: Path, options: Sequence[str], rounds: int) -> Table:
    table: Table = defaultdict(lambda: defaultdict(list))
    spoken = list(_requests(max(1, rounds // 5)))
    recordings = _record([text for _, text in spoken], work)

    def time_all(column: str, requests: Sequence[tuple[str, str]], send: Callable[[str], object]) -> None:
        for kind, text in requests:
            seconds = _seconds(partial(send, text))
            table[kind][column].append(seconds)
            if kind != "question":
                table[_ALL][column].append(seconds)

    with _chat(options) as type_in:
        time_all("chat", list(_requests(rounds)), type_in)
    with _pipe(options) as ask:
        ask(reset=True)
        time_all("pipe", list(_requests(rounds)), lambda text: ask(text=text))
        ask(audio=recordings[spoken[0][1]])  # loads the recogniser
        ask(reset=True)
        time_all("pipe, audio", spoken, lambda text: ask(audio=recordings[text]))
    return table


def _requests(rounds: int) -> Iterator[tuple[str, str]]:
    """Each round asks about something else, so that no cache can answer for it."""
    places, subjects = PLACES.split(", "), ", ".join(SUBJECTS.values()).split(", ")
    for number in range(rounds):
        blanks = {"place": places[number % len(places)], "subject": subjects[number % len(subjects)]}
        for kind, text in DIALOGUE:
            yield kind, text.format(speed=("faster", "slower")[number % 2], **blanks)


def _record(texts: Sequence[str], work: Path) -> dict[str, str]:
    files = {text: str(work / f"{number}.wav") for number, text in enumerate(texts)}
    with Synthesiser(work) as synthesiser:
        for text, file in files.items():
            sound = synthesiser.render(text, Settings())
            soundfile.write(file, np.pad(sound.samples, sound.rate // 4), sound.rate)
    return files


@contextmanager
def _chat(options: Sequence[str]) -> Iterator[Callable[[str], None]]:
    """Chat on a terminal. A turn lasts from the first key to the next prompt, so it includes the line editor."""

    def type_in(text: str) -> None:
        os.write(terminal, text.encode() + b"\r" if text else b"")
        shown = b""
        while PROMPT_DRAWN not in shown:
            shown += os.read(terminal, 1 << 16)

    terminal, inner = pty.openpty()
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NEWSDIAL_PLAIN": ""}
    with subprocess.Popen([*NEWSDIAL, "chat", *options], stdin=inner, stdout=inner, env=env):
        os.close(inner)
        try:
            type_in("")
            yield type_in
        finally:
            os.write(terminal, b"\x04")
    os.close(terminal)


@contextmanager
def _pipe(options: Sequence[str]) -> Iterator[Callable[..., None]]:
    def ask(**request: object) -> None:
        assert pipe.stdin and pipe.stdout
        print(json.dumps(request), file=pipe.stdin, flush=True)
        if (reply := json.loads(pipe.stdout.readline()))["action"] == "error":
            sys.exit(f"{request} failed: {reply['say']}")

    with subprocess.Popen(
        [*NEWSDIAL, "pipe", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as pipe:
        yield ask


@contextmanager
def _subscribed(home: Path, feeds: Sequence[Path]) -> Iterator[list[str]]:
    """A home whose only subscriptions are those feeds, served on loopback and already stored."""
    with serving() as site:
        with closing(Subscriptions(home, print)) as subscriptions:
            subscriptions.remove(subscriptions.feeds())
            subscriptions.add(Feed(site.put(f"/{feed.name}", feed.read_bytes()), feed.stem) for feed in feeds)
        _run("feeds", "refresh", "--home", str(home))
        yield ["--home", str(home)]


def _seconds_to_prompt(options: Sequence[str]) -> float:
    began = time.perf_counter()
    with _chat(options):
        return time.perf_counter() - began


def _run(*arguments: str, room: bool = False) -> None:
    inside = (ROOT / "scripts" / "virtual-room", "--echo", "-10") if room else ()
    _output(*inside, *NEWSDIAL, *arguments)


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True, cwd=ROOT).strip()


def _seconds(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def _show(title: str, table: Table) -> None:
    columns = list(next(iter(table.values())))
    print(f"\n| {title}: median and 95th percentile, ms | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in sorted(table, key=lambda row: row == _ALL):
        cells = (" / ".join(f"{1000 * x:,.0f}" for x in np.percentile(table[row][c], [50, 95])) for c in columns)
        print(f"| {row} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
