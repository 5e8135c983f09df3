"""Sets everything up, then runs the linter, the type checker and the tests: python3 scripts/test.py [PYTEST ARGS]"""

import os
import subprocess
import sys
import tempfile

import right_python  # noqa: F401

# isort: split
import environment
import system_packages

CHECKS = (
    ("ruff", "check"),
    ("ruff", "format", "--check"),
    ("mypy",),
    ("lint-imports",),
    ("pytest", "--numprocesses=2", "--dist=loadfile", *sys.argv[1:]),
)


def main() -> int:
    if not environment.prepare({"neural", "lab", "dev"}):
        sys.exit("The test tools could not be installed. The cause is above.")
    system_packages.provide(system_packages.TO_TEST)
    os.environ["PATH"] = str(environment.program("python").parent) + os.pathsep + os.environ.get("PATH", "")
    _fetch_models()
    failed = [" ".join(check) for check in CHECKS if not _passes(*check)]
    print(f"Failed: {'; '.join(failed)}" if failed else "Every check passed.")
    return int(bool(failed))


def _fetch_models() -> None:
    """Fetched first, so that a download that fails is named here and not inside some test."""
    recogniser = os.environ.get("NEWSDIAL_ASR_MODEL")
    if not recogniser:
        script = environment.ROOT / "scripts" / "vosk_test_model.py"
        found = subprocess.run([environment.program("python"), script], stdout=subprocess.PIPE, text=True)
        recogniser = found.stdout.strip() or sys.exit(found.returncode)
    with tempfile.TemporaryDirectory() as home:
        _passes("newsdial", "setup", "--home", home, "--asr-model", recogniser)


def _passes(name: str, *arguments: str) -> bool:
    print("$", name, *arguments, flush=True)
    return subprocess.call([environment.program(name), *arguments], cwd=environment.ROOT) == 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
