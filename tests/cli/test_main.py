import os
import subprocess
import sys
from pathlib import Path

import pytest

from newsdial.cli import chat
from newsdial.cli.main import COMMANDS
from tests.cli.world import NEWSDIAL, subscribe_only_to_a_dead_server, write_feed


def test_help_imports_nothing_heavy():
    code = (
        "import contextlib, sys; from newsdial.cli.main import main\n"
        f"for command in [[], *([name] for name in {list(COMMANDS)})]:\n"
        "    with contextlib.suppress(SystemExit): main([*command, '--help'])\n"
        "print({'numpy', 'rich', 'httpx', 'prompt_toolkit', 'huggingface_hub', 'vosk'} & set(sys.modules))"
    )
    out = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert all(f"usage: newsdial {name}" in out for name in COMMANDS)
    assert out.splitlines()[-1] == "set()"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chat", "--now", "teatime"], "such as 2026"),
        (["chat", "--sample", "--feed", "x"], "not allowed with"),
        (["chatt"], "invalid choice"),
    ],
)
def test_a_wrong_option_is_named(newsdial, arguments, cause):
    result = newsdial(*arguments)
    assert result.status == 2 and cause in result.err


def test_a_bug_goes_to_a_log_and_not_to_the_screen(newsdial, monkeypatch):
    monkeypatch.setattr(chat, "run", lambda args: 1 / 0)
    result = newsdial("chat")
    assert result.status == 1 and "Traceback" not in result.err
    assert "ZeroDivisionError" in Path(result.err.partition("details are in ")[2].strip()).read_text()


def test_a_reader_that_goes_away_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*NEWSDIAL, "chat", "--sample"], input=b"news\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_terminal_that_is_not_utf8_gets_question_marks(tmp_path):
    feed = write_feed(tmp_path / "feed.xml", "Erdoğan opens a bridge")
    command, env = [*NEWSDIAL, "chat", "--feed", feed], os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, input=b"\xff\xfe\nwhat's the news\n", capture_output=True, env=env)
    assert done.returncode == 0 and b"Erdo?an opens a bridge" in done.stdout


def test_with_no_model_or_network_the_bare_command_gives_a_chat_and_no_made_up_news(tmp_path):
    subscribe_only_to_a_dead_server(tmp_path / "home")
    command = [*NEWSDIAL, "--asr-model", tmp_path / "nowhere"]
    done = subprocess.run(command, input="news about Bluebird Motors\n", capture_output=True, text=True)
    assert done.returncode == 0 and "typed chat" in done.stderr
    assert "Check that this computer is online" in done.stdout and "recalls" not in done.stdout


def test_with_no_network_chat_says_so_and_offers_the_sample(tmp_path):
    subscribe_only_to_a_dead_server(tmp_path / "home")
    done = subprocess.run([*NEWSDIAL, "chat"], input="news about Bluebird Motors\n", capture_output=True, text=True)
    assert "could fetch none" in done.stderr and "sample" in done.stdout and "recalls" in done.stdout
