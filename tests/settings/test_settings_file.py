import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial import settings
from newsdial.errors import Problem
from newsdial.settings import Settings, SettingsFile

VERSION_1 = (Path(__file__).parent / "version-1.toml").read_text(encoding="utf-8")
KEPT = Settings("john", 320, 9, 1.5, 2.0, 5, True, False, "good morning", True, "Café headset", "USB")


@pytest.fixture
def file(tmp_path):
    return SettingsFile(tmp_path / "settings.toml")


def test_with_no_file_the_defaults_hold(file):
    assert file.read() == Settings()


def test_the_first_change_writes_every_setting_under_a_comment(file):
    assert file.change(volume=3) == file.read() == Settings(volume=3)
    lines = file.path.read_text().splitlines()
    for name in asdict(Settings()):
        place = next(n for n, line in enumerate(lines) if line.startswith(f"{name} = "))
        assert lines[place - 1].startswith("# ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_version_1_opens_and_changes_however_it_was_saved(file, encoding, line_end):
    file.path.write_bytes(VERSION_1.replace("\n", line_end).encode(encoding))
    assert file.read() == KEPT
    file.change(words_per_minute=450)
    assert file.path.read_text(encoding="utf-8") == VERSION_1.replace("320", "450")


def test_a_pasted_no_break_space_is_a_space(file):
    file.path.write_text(VERSION_1.replace(" ", "\N{NO-BREAK SPACE}"), encoding="utf-8")
    assert file.read() == KEPT


def test_a_name_in_capitals_is_changed_where_it_stands(file):
    file.path.write_text("Words-Per-Minute = 200")
    assert file.change(words_per_minute=300, volume=2) == Settings(words_per_minute=300, volume=2)
    assert file.path.read_text().splitlines() == ["Words-Per-Minute = 300", "volume = 2"]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("words_per_minute = 451", "from 120 to 450"),
        ("words_per_minute = 119", "from 120 to 450"),
        ("pause = nan", "from 0.25 to 4"),
        ('volume = "loud"', "a whole number"),
        ("volume = true", "a whole number"),
        ("volume = 7.5", "a whole number"),
        ("earcons = 1", "true or false"),
        ("volum = 3", "The nearest is volume"),
        ("[speech]", "no setting called speech"),
        ("voice = john", "invalid value"),
        ('voice = "john', "illegal character"),
        ('voice = "jhon"', "ljspeech, john or system"),
        ("pause = 1,5", "pause = 1.5"),
        ("list_length = 4", "once"),
        ("LIST_LENGTH = 4", "twice"),
        ("version = 2", "newer newsdial"),
    ],
)
def test_a_mistake_is_named_by_line_and_the_file_is_left_alone(file, mistake, cause):
    text = f"# volume = 3\nlist_length = 2\n{mistake}\n"
    file.path.write_text(text)
    for attempt in (file.read, lambda: file.change(patience=2)):
        with pytest.raises(Problem, match=f"line 3: .*{cause}"):
            attempt()
    assert file.path.read_text() == text


def test_an_older_format_is_migrated(file, monkeypatch):
    monkeypatch.setattr(settings, "MIGRATIONS", (lambda document: document.update(volume=document["volume"] - 5),))
    file.path.write_text(VERSION_1, encoding="utf-8")
    assert file.read() == replace(KEPT, volume=4)
    file.change(pause=2)
    assert file.read() == replace(KEPT, volume=4, pause=2)
    assert "version = 2" in file.path.read_text(encoding="utf-8")


def test_instances_that_change_it_at_once_lose_nothing(file):
    changes = [{name: value} for name, value in asdict(KEPT).items()]
    with ThreadPoolExecutor(len(changes)) as pool:
        list(pool.map(lambda change: SettingsFile(file.path).change(**change), changes))
    assert file.read() == KEPT


def test_a_full_disk_leaves_the_old_settings(file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file.change(volume=3)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match="No space left"):
        file.change(volume=4)
    assert file.read().volume == 3


@given(st.text(st.characters(categories=["L", "N", "P", "S"], include_characters=" "), max_size=20).map(str.strip))
def test_any_device_name_survives_a_round_trip(tmp_path_factory, name):
    file = SettingsFile(tmp_path_factory.mktemp("home") / "settings.toml")
    file.change(microphone=name)
    assert file.read().microphone == name
