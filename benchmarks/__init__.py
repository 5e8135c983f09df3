"""Measurements of accuracy and speed. Run each with python -m benchmarks.NAME."""

from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"  # model-written requests and labels
SHARED = DATA.parents[2] / "shared" / "data"  # third-party data, beside the checkout
EDITION = SHARED / "feeds" / "edition"
