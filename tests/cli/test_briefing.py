import re

import numpy as np
import pytest
import soundfile

from tests.cli.world import subscribe_only_to_a_dead_server, write_feed


def test_a_briefing_names_the_sample_and_leaves_its_stories_unheard(newsdial, tmp_path):
    assert newsdial("briefing", "--sample", "--minutes", 2, "--out", tmp_path / "news.txt").status == 0
    text = (tmp_path / "news.txt").read_text(encoding="utf-8")
    assert "sample" in text and re.search(r"\w+day \d+ \w+\.", text)
    assert newsdial("briefing", "--sample", "--minutes", 2, "--out", "-").out == text
    assert len(newsdial("briefing", "--sample", "--minutes", 4, "--out", "-").out) > 1.5 * len(text)


@pytest.mark.parametrize("kind", ["WAV", "FLAC", "OGG", "MP3"])
def test_the_suffix_chooses_the_kind_of_audio(newsdial, tmp_path, kind):
    (tmp_path / "settings.toml").write_text('voice = "system"')
    feed, out = write_feed(tmp_path / "feed.xml", "Bridge opens after ten years"), tmp_path / f"news.{kind}"
    assert newsdial("briefing", "--feed", feed, "--home", tmp_path, "--out", out).status == 0
    samples, rate = soundfile.read(out)
    assert soundfile.info(out).format == kind and len(samples) > 2 * rate and np.abs(samples).max() > 0.1


def test_with_no_news_it_fails_and_keeps_the_old_file(newsdial, tmp_path):
    subscribe_only_to_a_dead_server(tmp_path / "home")
    (out := tmp_path / "news.txt").write_text("yesterday's")
    result = newsdial("briefing", "--out", out)
    assert result.status == 1 and "wrote no briefing" in result.err
    assert out.read_text() == "yesterday's"


@pytest.mark.parametrize("options", [["--out", "a.m4a"], ["--out", "nowhere/a.txt"], ["--out", "-", "--minutes", "0"]])
def test_a_wrong_request_is_refused_before_any_work(newsdial, options):
    assert newsdial("briefing", "--sample", *options).status == 2
