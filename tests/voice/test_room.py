"""The whole of talk, through the virtual sound card, the real recogniser and a real voice."""

import shutil
import subprocess

import pytest

from benchmarks.talking import outside

pytestmark = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs Linux's PulseAudio")


def test_a_spoken_dialogue_of_list_clarify_read_and_stop(tmp_path, vosk_model):
    log, speech = tmp_path / "log.jsonl", tmp_path / "speech.wav"
    talk = [*outside.NEWSDIAL, "talk", "--sample", "--home", tmp_path, "--asr-model", vosk_model, "--log", log]

    def say(text):
        """Gives the reply once it has begun. Its own echo, if taken for speech, must have been ignored."""
        subprocess.run(["flite", "-voice", "rms", "-t", text, "-o", speech], check=True)
        before = len(outside.logged(log))
        outside.speak(speech, room)

        def replies():
            return [reply for reply in outside.logged(log)[before:] if reply["action"] != "ignore"]

        assert outside.wait_until(replies), f"No reply to {text!r}. The log has {outside.logged(log)}"
        return replies()[-1]

    def hear_it_out():
        assert outside.wait_until(lambda: not loudspeaker.silent_for(0.2)), "It said nothing."
        assert outside.wait_until(lambda: loudspeaker.silent_for(2.5), 120), "It never finished."

    with (
        outside.virtual_room(echo_db=-10) as room,
        outside.loudspeaker(room) as loudspeaker,
        outside.running(talk, room, subprocess.DEVNULL) as process,
    ):
        hear_it_out()
        listed = say("what is the news about bluebird motors")
        assert (listed["action"], len(listed["stories"])) == ("list", 3)
        hear_it_out()
        assert say("read the bluebird motors story")["action"] == "clarify"
        hear_it_out()
        read = say("the one about the battery factory")
        assert read["action"] == "read"
        assert "battery factory" in read["stories"][0]["title"]
        assert outside.wait_until(lambda: not loudspeaker.silent_for(0.2))
        assert say("stop")["action"] == "stop"
        assert outside.wait_until(lambda: loudspeaker.silent_for(2.5))
        say("goodbye for now")
        assert process.wait(60) == 0


def test_a_failure_to_start_is_spoken(tmp_path):
    talk = [*outside.NEWSDIAL, "talk", "--sample", "--home", tmp_path, "--asr-model", tmp_path / "none"]
    with outside.virtual_room(echo_db=-10) as room, outside.loudspeaker(room) as loudspeaker:
        ended = subprocess.run(talk, env=room, capture_output=True, text=True, timeout=60, check=False)
        assert (ended.returncode, loudspeaker.last_sound > 0) == (1, True)
        assert "no Vosk model" in ended.stderr
