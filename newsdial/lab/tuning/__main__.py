"""Tunes a model again, and replaces its shipped weights: python -m newsdial.lab.tuning tagger"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from newsdial import models
from newsdial.lab.tuning import appraiser_tuning, reader_tuning, tagger_tuning
from newsdial.news.events import appraisal

_ADAPTED = {"tagger": (models.TAGGER, tagger_tuning.tune), "reader": (models.READER, reader_tuning.tune)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=[*_ADAPTED, "appraiser"])
    if (name := parser.parse_args().model) in _ADAPTED:
        model, tune = _ADAPTED[name]
        with tempfile.TemporaryDirectory() as folder:
            file, weights = model.adapter, tune(model.downloaded(Path(folder)))
    else:
        file, weights = appraisal.WEIGHTS, appraiser_tuning.tune(appraiser_tuning.headlines())
    assert file
    np.savez_compressed(file, **weights)
    print(f"Saved {file}.")


if __name__ == "__main__":
    main()
