"""The decisions of scripts/run.py, with commands recorded instead of run. CI runs scripts/test.py itself."""

import importlib
import io
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def commands(monkeypatch):
    recorded = []
    monkeypatch.syspath_prepend(SCRIPTS)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: recorded.append(command) or 0)
    return recorded


def test_the_environment_is_renewed_only_for_a_change_or_a_new_extra(commands, tmp_path, monkeypatch):
    environment = importlib.import_module("environment")
    for name, value in {"ROOT": tmp_path, "VENV": tmp_path, "_INSTALLED": tmp_path / "installed"}.items():
        monkeypatch.setattr(environment, name, value)
    environment.program("python").parent.mkdir()
    for file in (environment.program("python"), environment.program("pip"), tmp_path / "pyproject.toml"):
        file.touch()
    for extras in ({"neural"}, {"neural"}, {"neural", "dev"}, {"neural"}):
        assert environment.prepare(extras)
    (tmp_path / "pyproject.toml").write_text("changed")
    environment.prepare({"neural"})
    installs = [command for command in commands if "install" in command]
    assert [command[-1].removeprefix(str(tmp_path)) for command in installs] == ["[neural]", "[dev,neural]", "[neural]"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs packages")
@pytest.mark.parametrize(("stdin", "runs"), [(Terminal("Yes\n"), 1), (Terminal("\n"), 0), (io.StringIO("yes\n"), 0)])
def test_sudo_needs_a_yes_from_a_terminal(commands, monkeypatch, capsys, stdin, runs):
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(sys, "stdin", stdin)
    importlib.import_module("system_packages").install("apt", ["flite"])
    assert [command[0] for command in commands] == ["sudo"] * runs
    assert ("To do it yourself" in capsys.readouterr().err) == (not runs)


@pytest.mark.parametrize("version", [(3, 9), (3, 15)])
def test_another_python_is_told_what_to_install(version):
    code = f"import sys; sys.version_info = {version}; import right_python"
    done = subprocess.run([sys.executable, "-c", code], cwd=SCRIPTS, env={"PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("newsdial needs Python 3.14")
