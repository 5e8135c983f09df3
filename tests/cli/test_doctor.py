import shutil
import subprocess
from pathlib import Path

import pytest

from newsdial import models
from newsdial.cli import checks
from newsdial.cli.checks import SoundCheck
from newsdial.errors import Problem
from tests.cli.world import NEWSDIAL, subscribe_only_to_a_dead_server
from tests.models.hub import serving

ROOM = Path(__file__).parents[2] / "scripts" / "virtual-room"


@pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio for the virtual room")
def test_in_a_room_with_echo_everything_works(vosk_model):
    command = [ROOM, "--echo", "-10", *NEWSDIAL, "doctor", "--sample", "--asr-model", vosk_model]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Microphone: fine" in done.stdout and "I can cancel that" in done.stdout


def test_every_fault_is_named_with_its_remedy(newsdial, tmp_path, monkeypatch):
    def no_devices(*_):
        raise Problem("I cannot find a microphone. Plug one in.")

    monkeypatch.delenv("NEWSDIAL_ASR_MODEL", raising=False)
    monkeypatch.setattr(checks, "check_sound", no_devices)
    monkeypatch.setattr(models, "cache", lambda: tmp_path)
    models.ENCODER.folder.mkdir(parents=True)
    subscribe_only_to_a_dead_server(tmp_path / "home")
    (tmp_path / "home" / "settings.toml").write_text("volume = 11")
    result = newsdial("doctor", "--plain")
    assert result.status == 1
    for remedy in (
        "line 1: volume",
        "recogniser. Run newsdial setup",
        "is damaged",
        "Plug one in",
        "Check the network",
    ):
        assert remedy in result.out
    assert result.out.endswith("These need mending: settings, models, sound, feeds.\n")


@pytest.mark.parametrize(
    ("level", "echo", "remedy"),
    [(-90, "none", "Unmute"), (-1, "none", "level down"), (-20, "uncancelled", "headphones")],
)
def test_a_poor_microphone_gets_a_remedy(level, echo, remedy):
    findings = checks.sound_findings(SoundCheck("Headset", "Speakers", level, echo))
    [poor] = [finding for finding in findings if finding.verdict != "fine"]
    assert remedy in poor.text


def test_setup_names_each_model_that_it_cannot_get(newsdial, tmp_path, monkeypatch):
    monkeypatch.delenv("NEWSDIAL_ASR_MODEL", raising=False)
    monkeypatch.setattr(models, "cache", lambda: tmp_path)
    with serving() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        result = newsdial("setup")
    assert result.status == 1
    assert models.RECOGNISER.purpose in (missing := result.out.splitlines()[-1]) and models.ENCODER.purpose in missing
    assert (tmp_path / "home" / "settings.toml").exists()
