"""How long a briefing on the real edition really runs, beside the time asked for."""

import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import soundfile

from benchmarks import EDITION
from benchmarks.synthetic_news import NOW
from newsdial.cli.main import main as newsdial
from newsdial.settings import SettingsFile

CASES = (
    ("ljspeech", 175, 1),
    ("ljspeech", 175, 5),
    ("ljspeech", 120, 3),
    ("john", 175, 3),
    ("john", 300, 2),
    ("system", 175, 10),
    ("system", 450, 3),
)


def seconds(voice: str, rate: int, minutes: int) -> float:
    with tempfile.TemporaryDirectory() as home, redirect_stdout(io.StringIO()):
        SettingsFile(Path(home, "settings.toml")).change(voice=voice, words_per_minute=rate)
        out = Path(home, "briefing.wav")
        options = {"--out": out, "--minutes": minutes, "--home": home, "--feed": EDITION, "--now": NOW.isoformat()}
        newsdial(["briefing", *(f"{name}={value}" for name, value in options.items())])
        return float(soundfile.info(out).duration)


def main() -> None:
    print("| Voice | Words a minute | Asked for | Ran | Off by |\n|---|---|---|---|---|")
    for voice, rate, minutes in CASES:
        ran = seconds(voice, rate, minutes)
        print(f"| {voice} | {rate} | {60 * minutes} s | {ran:.0f} s | {ran / (60 * minutes) - 1:+.1%} |")


if __name__ == "__main__":
    main()
