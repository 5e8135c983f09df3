from pathlib import Path

import pytest

from newsdial.cli.main import main

SCRIPTS = {path.stem: path for path in sorted((Path(__file__).parent.parent / "dialogues").glob("*.txt"))}
# Turns that the recogniser gets wrong, each with a longer wording that lets the rest of its script be checked aloud.
MISHEARD = {
    "own-news": {
        "mute stories about Greece": "mute the stories about Greece",
        "mute Harbor Radio": "mute the stories from Harbor Radio",
        "unmute Harbor Radio": "stop muting Harbor Radio",
    },
    "focus": {"news about Rosa Winter's brother": "news about the brother of Rosa Winter"},
    "reading": {"pause": "pause it please"},
}


def as_written(name):
    fails = pytest.mark.xfail(name in MISHEARD, strict=True, reason=f"it mishears {list(MISHEARD.get(name, ()))}")
    return pytest.param(name, marks=fails)


def passes_spoken(script, vosk_model):
    return main(["script", str(script), "--spoken", "--asr-model", str(vosk_model)]) == 0


@pytest.mark.parametrize("name", SCRIPTS)
def test_typed(name):
    assert main(["script", str(SCRIPTS[name])]) == 0


@pytest.mark.parametrize("name", [as_written(name) for name in SCRIPTS])
def test_spoken(name, vosk_model):
    assert passes_spoken(SCRIPTS[name], vosk_model)


@pytest.mark.parametrize("name", MISHEARD)
def test_the_other_turns_of_a_script_that_is_misheard(name, vosk_model, tmp_path):
    text = SCRIPTS[name].read_text("utf-8")
    for short, long in MISHEARD[name].items():
        text = text.replace(f"user: {short}\n", f"user: {long}\n")
    (tmp_path / "script.txt").write_text(text, "utf-8")
    assert passes_spoken(tmp_path / "script.txt", vosk_model)
