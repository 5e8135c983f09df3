"""Endurance: an hour of talk in the virtual room, while feeds on loopback keep changing. Needs Linux."""

import argparse
import itertools
import subprocess
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.loopback import Site, serving
from benchmarks.synthetic_news import write_feeds
from benchmarks.talking import outside
from benchmarks.talking.requests import said

_REQUESTS = ("give me the top stories", "read the second one", "next story please", "what's new", "brief me")
_FEEDS, _STORIES = 10, 500
_LISTENS_FOR = 25  # seconds at most, before cutting in
_REPORTS = 6


def publish(site: Site, folder: Path, edition: int) -> list[str]:
    files = write_feeds(folder, _STORIES, _FEEDS, datetime.now(UTC), seed=edition)
    return [site.put(f"/{file.name}", file.read_bytes()) for file in files]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    period = parser.parse_args().minutes * 60 / _REPORTS
    with tempfile.TemporaryDirectory() as name, serving() as site, outside.virtual_room(echo_db=-10) as room:
        folder = Path(name)
        files = itertools.cycle([outside.saved(said(text, 1), folder / f"{n}.wav") for n, text in enumerate(_REQUESTS)])
        talk = [*outside.NEWSDIAL, "talk", "--home", str(folder / "home"), "--log", str(folder / "log")]
        talk += ["--asr-model", outside.vosk_model(), *(f"--feed={feed}" for feed in publish(site, folder, 0))]
        with outside.loudspeaker(room) as loudspeaker, outside.running(talk, room, subprocess.DEVNULL) as process:
            print("| Minute | Turns | Fetches | Dropouts | Memory | Threads | Open files |\n" + "|---" * 7 + "|")
            began = time.monotonic()
            for report in range(1, _REPORTS + 1):
                while time.monotonic() < began + report * period:
                    time.sleep(3)
                    outside.wait_until(lambda: loudspeaker.silent_for(2), _LISTENS_FOR)
                    outside.speak(next(files), room)
                used, turns = outside.usage(outside.family(process.pid)), len(outside.logged(folder / "log"))
                counts = f"{report * period / 60:.0f} | {turns} | {len(site.visits)} | {loudspeaker.dropouts}"
                print(f"| {counts} | {used.megabytes:.0f} MB | {used.threads} | {used.files} |", flush=True)
                publish(site, folder, report)


if __name__ == "__main__":
    main()
