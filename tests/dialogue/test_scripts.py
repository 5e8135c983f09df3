from pathlib import Path

import pytest

from newsdial.cli.main import main

SCRIPTS = sorted((Path(__file__).parent.parent / "dialogues").glob("*.txt"))
each_script = pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)


@each_script
def test_typed(script):
    assert main(["script", str(script)]) == 0


@each_script
def test_spoken(script, vosk_model):
    assert main(["script", str(script), "--spoken", "--asr-model", str(vosk_model)]) == 0
