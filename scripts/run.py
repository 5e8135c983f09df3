"""Sets everything up on first use, then runs newsdial: python3 scripts/run.py [COMMAND ...]"""

import os
import signal
import subprocess
import sys

import right_python  # noqa: F401

# isort: split
import environment
import system_packages

_OFFERED = environment.VENV / "system-packages-offered"  # a listener who said no is not asked at every start
_NO_NEURAL = environment.VENV / "no-neural-voice"


def main() -> int:
    _install()
    if any(word == "evaluate" or word.startswith("--decoder") for word in sys.argv[1:]):
        environment.prepare({"lab"} if _NO_NEURAL.exists() else {"neural", "lab"})
    if not _OFFERED.exists() and system_packages.provide(system_packages.TO_RUN):
        _OFFERED.touch()
    command = [str(environment.program("newsdial")), *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches newsdial too, which ends in its own time
    return subprocess.call(command)


def _install() -> None:
    if (_NO_NEURAL.exists() and environment.is_current(set())) or environment.prepare({"neural"}):
        return
    if environment.program("newsdial").exists():
        system_packages.say("The update failed, so I am running what was installed before.")
    elif environment.prepare(set()):
        _NO_NEURAL.touch()
        system_packages.say("The natural voices cannot be installed here, so I will use the system's voice.")
    else:
        sys.exit("newsdial could not be installed. The first run needs the network: check it, and run this again.")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
