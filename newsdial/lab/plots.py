"""Plots of how honest a decoder's scores are, and of how it stands up to recognition errors."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rapidfuzz.distance import Levenshtein

from newsdial.lab.corpus import Labelled
from newsdial.lab.evaluation import Marked

_BANDS = 10
_ERROR_EDGES = (0.001, 0.25, 0.5, 0.75)


def plot(runs: Mapping[str, Sequence[Marked]], utterances: Sequence[Labelled], path: Path) -> None:
    """The second panel is left out for typed text, which has no errors."""
    errors = np.array([word_error_rate(utterance) for utterance in utterances])
    figure = Figure(figsize=(10 if errors.any() else 5, 4), layout="constrained")
    panels = figure.subplots(1, 1 + bool(errors.any()), squeeze=False)[0]
    panels[0].plot([0, 1], [0, 1], ":", color="grey")
    for name, marked in runs.items():
        _calibration(panels[0], name, marked)
        for panel in panels[1:]:
            _robustness(panel, name, marked, errors.tolist())
    panels[0].legend()
    figure.savefig(path, dpi=90)


def word_error_rate(utterance: Labelled) -> float:
    errors = Levenshtein.distance(utterance.transcript, utterance.heard.nbest[0][0])
    return min(errors / max(len(utterance.transcript), 1), 1)


def _calibration(panel: Axes, name: str, marked: Sequence[Marked]) -> None:
    claims = np.array([(chance, c in one.reference) for one in marked for c, chance in one.chances.items()])
    band = np.minimum(claims[:, 0] * _BANDS, _BANDS - 1).astype(int)
    panel.plot(*np.array([claims[band == each].mean(axis=0) for each in np.unique(band)]).T, "o-", label=name)
    panel.set(xlabel="Probability given to a concept", ylabel="Share that were right", title="Calibration")


def _robustness(panel: Axes, name: str, marked: Sequence[Marked], errors: Sequence[float]) -> None:
    rows = np.column_stack([errors, [2 * one.matched for one in marked], [one.size for one in marked]])
    band = np.digitize(errors, _ERROR_EDGES)
    means = np.array([rows[band == each].mean(axis=0) for each in np.unique(band)])
    panel.plot(means[:, 0], means[:, 1] / means[:, 2], "o-", label=name)
    panel.set(xlabel="Word error rate of the top hypothesis", ylabel="Pooled F", title="F against word errors")
