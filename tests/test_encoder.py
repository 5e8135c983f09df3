import os
import subprocess
import sys

from newsdial import models


def test_running_a_model_leaves_no_usage_report_to_be_sent(tmp_path):
    """ONNX Runtime queues its reports in the cache folder."""
    models.ENCODER.install()
    files = ", ".join(repr(str(file)) for file in models.encoder())
    code = f"from newsdial.encoder import SentenceEncoder; SentenceEncoder({files}).vector('a ferry sank')"
    outside = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], env=outside | home, check=True)
    assert not list(tmp_path.iterdir())
