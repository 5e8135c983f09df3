"""The project's virtual environment, in .venv: made on first use, and renewed when pyproject.toml changes."""

import hashlib
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from system_packages import install, say, succeeds

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
_INSTALLED = VENV / "newsdial-installed"  # a fingerprint, then the extras that were asked for


def program(name: str) -> Path:
    return VENV / "Scripts" / f"{name}.exe" if sys.platform == "win32" else VENV / "bin" / name


def is_current(extras: set[str]) -> bool:
    installed = _INSTALLED.read_text().split() if _INSTALLED.exists() else []
    return {_fingerprint(), *extras} <= set(installed) and program("python").exists()


def prepare(extras: set[str]) -> bool:
    """Installs newsdial with those extras, unless that has been done."""
    if is_current(extras):
        return True
    _create()
    say(f"Installing newsdial in {VENV}. This takes a few minutes, and happens only once.")
    project = str(ROOT) + (f"[{','.join(sorted(extras))}]" if extras else "")
    pip = [str(program("python")), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--retries", "2"]
    if not succeeds([*pip, "--editable", project]):
        return False
    _INSTALLED.write_text(" ".join([_fingerprint(), *sorted(extras)]))
    return True


def _fingerprint() -> str:
    """An editable installation holds the checkout's path, so moving the checkout spoils it too."""
    return hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()


def _has_this_python() -> bool:
    """A system upgrade can take its Python away, and a new release of newsdial can need another."""
    same = f"import sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    return program("python").exists() and subprocess.call([program("python"), "-c", same]) == 0


def _create() -> None:
    if _has_this_python() and program("pip").exists():
        return
    if not find_spec("ensurepip") and shutil.which("apt"):  # Debian leaves it out of Python
        install("apt", [f"python3.{sys.version_info.minor}-venv"])
    afresh = [] if _has_this_python() else ["--clear"]
    if not succeeds([sys.executable, "-m", "venv", *afresh, str(VENV)]):
        sys.exit(f"I could not make a Python environment in {VENV}. The cause is above.")
