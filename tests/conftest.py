import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.loopback import serving

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def vosk_model():
    script = ROOT / "scripts" / "vosk_test_model.py"
    return Path(
        os.environ.get("NEWSDIAL_ASR_MODEL") or subprocess.check_output([sys.executable, script], text=True).strip()
    )


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the third-party data in ../shared/data")
    return folder


@pytest.fixture
def site():
    with serving() as server:
        yield server
