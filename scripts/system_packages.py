"""The Linux packages that pip cannot supply. On macOS and Windows the wheels and the system have everything."""

import ctypes.util
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Need(NamedTuple):
    sign: str  # a program or a library that is there once it is installed
    apt: str
    dnf: str
    pacman: str

    def is_met(self) -> bool:
        if self.sign.endswith(".so"):  # a plug-in of ALSA's, which the loader does not list
            return any(any(Path("/usr").glob(f"lib*/{arch}alsa-lib/{self.sign}")) for arch in ("", "*/"))
        return bool(shutil.which(self.sign) or ctypes.util.find_library(self.sign))


TO_RUN = (
    Need("portaudio", "libportaudio2", "portaudio", "portaudio"),
    Need("espeak-ng", "espeak-ng", "espeak-ng", "espeak-ng"),
)
TO_TEST = (
    *TO_RUN,
    Need("pulseaudio", "pulseaudio", "pulseaudio", "pulseaudio"),
    Need("paplay", "pulseaudio-utils", "pulseaudio-utils", "libpulse"),
    Need("libasound_module_pcm_pulse.so", "libasound2-plugins", "alsa-plugins-pulseaudio", "alsa-plugins"),
    Need("flite", "flite", "flite", "flite"),
)
_INSTALL = {
    "apt": "apt-get update -qq; apt-get install -y -qq --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
}


def provide(needs: tuple[Need, ...]) -> bool:
    """Installs what is missing. False if nobody was there to be asked, so it is worth asking next time."""
    missing = [need for need in needs if sys.platform == "linux" and not need.is_met()]
    manager = next(filter(shutil.which, _INSTALL), None)
    if missing and manager:
        return install(manager, [getattr(need, manager) for need in missing])
    if missing:
        say(f"Please install these with your package manager: {', '.join(need.dnf for need in missing)}.")
    return True


def install(manager: str, packages: list[str]) -> bool:
    names = " ".join(packages)
    command = f"{_INSTALL[manager]} {names}"
    root = sys.platform == "linux" and os.geteuid() == 0
    say(f"These system packages are missing: {names}.")
    allowed = root or _agrees("May I install them with sudo? Type yes or no: ")
    shell = ["env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", command]
    if not (allowed and succeeds(shell if root else ["sudo", *shell])):
        say(f"They were not installed. To do it yourself, run: sudo sh -c '{command}'")
    return root or sys.stdin.isatty()


def succeeds(command: list[str]) -> bool:
    """Keeps off standard input and output, which belong to the command that the user asked for."""
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def say(message: str, end: str = "\n") -> None:
    print(message, end=end, file=sys.stderr, flush=True)


def _agrees(question: str) -> bool:
    if not (sys.stdin.isatty() and shutil.which("sudo")):
        return False
    say(question, end="")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
