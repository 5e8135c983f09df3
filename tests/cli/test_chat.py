import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from newsdial.cli.chat import Speaking
from newsdial.cli.inputs import typed
from newsdial.conversation.conversation import Options, open_conversation
from newsdial.dialogue.reply import Progress
from tests.cli.world import NEWSDIAL, write_feed

PROMPT_DRAWN = "\x1b[?2004h"
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def test_a_pipe_gets_a_transcript_that_ends_at_goodbye(newsdial):
    result = newsdial("chat", "--sample", typed="news about Bluebird Motors\n\ngoodbye\nnews about Greece\n")
    assert result.status == 0
    assert [line for line in result.out.splitlines() if line.startswith("You: ")] == [
        "You: news about Bluebird Motors",
        "You: goodbye",
    ]
    assert "recalls" in result.out


def test_a_line_past_the_limit_is_refused_and_the_next_is_answered(newsdial):
    out = newsdial("chat", "--sample", typed="news " * 100_000 + "\nnews about Bluebird Motors").out
    assert out.count("limit of 1,000 characters") == 1 and "recalls" in out


@pytest.mark.parametrize("options", [[], ["--explain"], ["--explain", "--plain"]])
def test_markup_and_escapes_stay_text(newsdial, tmp_path, options):
    feed = write_feed(tmp_path / "feed.xml", "Council says [bold]no[/red] to :smile: plan")
    out = newsdial("chat", "--feed", feed, *options, typed="\x1b[2J[/x] news\nwhat's the news\nread the first one").out
    assert "[bold]no[/red] to :smile:" in out and "\x1b" not in out


@contextmanager
def terminal(*options):
    def send(keys, until):
        os.write(outer, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([outer], [], [], 60)[0], shown
            shown += os.read(outer, 4096)
        return shown.decode(errors="replace")

    outer, inner = os.openpty()
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    chat = subprocess.Popen([*NEWSDIAL, "chat", "--sample", *options], stdin=inner, stdout=inner, stderr=inner, env=env)
    try:
        yield chat, send
    finally:
        chat.kill()
        chat.wait()
        os.close(inner)
        os.close(outer)


@on_posix
def test_a_terminal_has_editing_and_history_and_ends_at_control_c():
    home, up = "\x01", "\x1b[A"
    with terminal() as (chat, send):
        send("", PROMPT_DRAWN)
        assert "recalls" in send(f"Bluebird Motors{home}news about \r", PROMPT_DRAWN)
        send(up, "news about Bluebird Motors")
        send("\x03", "")
        assert chat.wait(60) == 130


@on_posix
def test_a_plain_terminal_gets_no_escapes_and_ends_with_the_input():
    with terminal("--plain") as (chat, send):
        shown = send("", "You: ") + send("news about Bluebird Motors\r", "You: ")
        assert "recalls" in shown and "\x1b" not in shown
        send("\x04", "")
        assert chat.wait(60) == 0


class CutShort:
    """A loudspeaker that is always silenced in a reply's third sentence."""

    def say(self, reply, settings):
        self.reply = reply

    def hush(self):
        return Progress(2)


def test_a_spoken_reply_carries_on_from_where_typing_silenced_it(tmp_path):
    aloud = CutShort()
    with open_conversation(Options(tmp_path, sample=True)) as conversation:
        chat = Speaking(conversation, aloud)
        chat.opening()
        chat.answer(typed("read the story about the malaria vaccine"))
        story = [line.text for line in chat.answer(typed("read the whole article")).reply.lines]
        chat.answer(typed("carry on"))
    resumed = [line.text for line in aloud.reply.lines]
    assert story[2] in resumed and story[1] not in resumed
