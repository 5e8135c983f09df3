"""Tunes the tagger or the reader again, and replaces its adapter: python -m newsdial.lab.tuning tagger"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from newsdial import models
from newsdial.lab.tuning import reader_tuning, tagger_tuning

_TUNERS = {"tagger": (models.TAGGER, tagger_tuning.tune), "reader": (models.READER, reader_tuning.tune)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=_TUNERS)
    model, tune = _TUNERS[parser.parse_args().model]
    assert model.adapter
    with tempfile.TemporaryDirectory() as folder:
        np.savez_compressed(model.adapter, **tune(model.downloaded(Path(folder))))
    print(f"Saved {model.adapter}.")


if __name__ == "__main__":
    main()
