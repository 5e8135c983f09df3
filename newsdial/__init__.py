"""A news reader that you hold a conversation with."""

import os

# ONNX Runtime would otherwise report its use to Microsoft. It reads this as it loads, in worker processes too.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# The matrices are small. A pool of threads would only spin, and take a core from the audio.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
