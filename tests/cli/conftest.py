import io
import sys
from dataclasses import dataclass

import pytest

from newsdial.cli.main import main


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSDIAL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NEWSDIAL_PLAIN", "")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def newsdial(capsys, monkeypatch):
    """Runs a command in this process."""

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Result(status, *capsys.readouterr())

    return run
