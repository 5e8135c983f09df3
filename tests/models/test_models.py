import hashlib
import io
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from newsdial import models
from newsdial.errors import Problem
from tests.models.hub import serving

PATH = "en/vosk-model-small-en-us-0.15.zip"
ADDRESS = f"/rhasspy/vosk-models/resolve/main/{PATH}"
WEIGHTS = bytes(range(256)) * 12_000


def zipped():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("vosk-model-small-en-us-0.15/am/final.mdl", WEIGHTS)
    return archive.getvalue()


ARCHIVE = zipped()
CHECKSUMS = {PATH: hashlib.sha256(ARCHIVE).hexdigest()}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    from huggingface_hub import constants

    with serving() as hub:
        hub.files[ADDRESS] = ARCHIVE
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(models, "cache", lambda: tmp_path)
        monkeypatch.setattr(models, "RECOGNISER", replace(models.RECOGNISER, checksums=CHECKSUMS))
        yield hub


def another_instance(cache, then=""):
    code = (
        f"import sys, pathlib; from newsdial import models; models.cache = lambda: pathlib.Path({str(cache)!r});"
        f"models.RECOGNISER.checksums.update({CHECKSUMS}); models.recogniser(None); {then}"
    )
    return subprocess.Popen([sys.executable, "-c", code], env=os.environ | {"HF_HOME": str(cache / "hub")})


def weights():
    return models.recogniser(None) / "am" / "final.mdl"


def test_first_use_downloads_with_bare_lines_of_progress(hub, capsys):
    assert weights().read_bytes() == WEIGHTS
    out, err = capsys.readouterr()
    assert not out
    assert err.splitlines()[0].startswith("Downloading the speech recogniser, 3 megabytes")
    assert err.endswith("100 percent.\n") and "\r" not in err


def test_a_timeout_of_years_does_not_stop_a_download(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    models.RECOGNISER.install()
    assert models.RECOGNISER.is_whole()


def test_a_terminal_gets_a_bar(hub, capsys, monkeypatch):
    monkeypatch.delenv("NEWSDIAL_PLAIN", raising=False)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    weights()
    assert "\r100%|" in capsys.readouterr().err


def test_a_cached_model_needs_neither_the_hub_nor_its_library(hub, tmp_path):
    weights()
    hub.files.clear()
    assert another_instance(tmp_path, "assert 'huggingface_hub' not in sys.modules").wait() == 0


def test_a_download_with_the_wrong_checksum_is_thrown_away(hub, tmp_path):
    hub.files[ADDRESS] = ARCHIVE[:-1] + b"!"
    with pytest.raises(Problem, match="checksum"):
        models.recogniser(None)
    assert not [path for path in (tmp_path / "models").iterdir() if path.is_dir()]


def test_a_download_that_was_killed_is_not_taken_for_a_model(hub, tmp_path):
    hub.flowing.clear()
    instance = another_instance(tmp_path)
    assert hub.stalled.wait(60)
    instance.kill()
    instance.wait()
    assert not models.RECOGNISER.is_whole()
    hub.flowing.set()
    assert weights().read_bytes() == WEIGHTS
    assert not list(tmp_path.rglob("*.incomplete"))


def test_two_instances_download_it_once(hub, tmp_path):
    instances = [another_instance(tmp_path) for _ in range(2)]
    assert [instance.wait() for instance in instances] == [0, 0]
    assert hub.downloads == 1


def test_a_truncated_model_is_fetched_again(hub):
    weights().write_bytes(WEIGHTS[:100])
    assert weights().read_bytes() == WEIGHTS


def test_damage_that_keeps_the_size_is_mended_by_a_thorough_install(hub):
    weights().write_bytes(WEIGHTS[::-1])
    models.RECOGNISER.install(thorough=True)
    assert weights().read_bytes() == WEIGHTS


def test_a_copy_with_an_earlier_adapter_is_out_of_date_and_not_damaged(hub, tmp_path):
    models.recogniser(None)
    (adapter := tmp_path / "adapter.npz").write_bytes(b"tuned again")
    assert replace(models.RECOGNISER, adapter=adapter).is_outdated()
    assert not models.RECOGNISER.is_outdated()


def test_a_refusal_names_the_cause_and_the_remedies(hub):
    hub.files.clear()
    with pytest.raises(Problem, match=r"error 404.*newsdial setup.*--asr-model"):
        models.recogniser(None)


def test_a_hub_that_is_down_is_named(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(Problem, match="Check the network"):
        models.recogniser(None)


def test_optional_models_that_cannot_be_had_are_none(hub):
    assert models.voice("john") is models.encoder() is None


def test_looking_for_a_model_downloads_nothing(hub):
    hub.files["/Xenova/all-MiniLM-L6-v2/resolve/main/onnx/model_quantized.onnx"] = b"weights"
    assert models.encoder(download=False) is None
    assert hub.downloads == 0


def test_a_named_folder_is_used_even_if_the_model_is_one_deeper(tmp_path):
    with pytest.raises(Problem, match="no Vosk model"):
        models.recogniser(tmp_path)
    zipfile.ZipFile(io.BytesIO(ARCHIVE)).extractall(tmp_path)
    inner = tmp_path / "vosk-model-small-en-us-0.15"
    assert models.recogniser(tmp_path) == models.recogniser(inner) == inner
