import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from newsdial.errors import Problem
from newsdial.tts.system_voice import WORKER, SystemVoice
from newsdial.tts.system_worker import choose_english


def failing_once(tmp_path, fault):
    """A command for a worker that commits the fault on its first start, and is the real one after that."""
    script = f"""
import os, pathlib, sys, time
from newsdial.tts.system_worker import serve
mark = pathlib.Path({str(tmp_path / "started")!r})
if not mark.exists():
    mark.touch()
    {fault}
serve(pathlib.Path(sys.argv[1]))"""
    return (sys.executable, "-c", script)


@pytest.mark.parametrize("fault", ["os._exit(1)", "time.sleep(600)"])
def test_a_dead_or_hung_worker_is_replaced(tmp_path, fault):
    with closing(SystemVoice(failing_once(tmp_path, fault), patience=4)) as voice:
        assert voice.say("Hello there.", 175).seconds > 0.3


def test_each_request_gets_its_own_speech_and_nothing_is_printed(capfd):
    with closing(SystemVoice()) as voice:
        lengths = [voice.say("hello " * count, 175).seconds for count in (1, 4, 8)]
    assert lengths == sorted(set(lengths))
    assert capfd.readouterr() == ("", "")


def test_a_missing_engine_is_named():
    script = (
        "import pyttsx3, runpy; pyttsx3.init = lambda: open('no engine'); runpy.run_module(%r, run_name='__main__')"
    )
    with pytest.raises(Problem, match="no engine"):
        SystemVoice((sys.executable, "-c", script % WORKER[-1])).say("Hello.", 175)


def test_the_worker_goes_with_its_parent_and_leaves_no_files(tmp_path):
    (folder := tmp_path / "speech").mkdir()
    subprocess.run([*WORKER, folder / "speech.wav"], input=b'["Hello.", 175]\n', timeout=30, check=True)
    assert not folder.exists()


@pytest.mark.parametrize(("current", "chosen"), [("Anna", ["Samantha"]), ("Albert", [])])
def test_a_voice_for_another_language_is_changed_for_an_english_one(current, chosen):
    languages = {"Albert": "en_US", "Anna": "de_DE", "Samantha": "en_US"}
    voices = [SimpleNamespace(id=name, name=name, languages=[language]) for name, language in languages.items()]
    changes = []
    properties = {"voices": voices, "voice": current}
    choose_english(SimpleNamespace(getProperty=properties.get, setProperty=lambda _, voice: changes.append(voice)))
    assert changes == chosen
