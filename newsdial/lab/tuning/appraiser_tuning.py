"""Fits the appraiser of stories to the made-up headlines in grammars/headlines/."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from newsdial import models
from newsdial.encoder import SentenceEncoder
from newsdial.language import GRAMMARS
from newsdial.news.events.appraisal import features

# The best of a few, tried on benchmarks.storylines. A vector has unit length, so it is scaled to weigh with the words.
_VECTOR_SCALE, _PENALTY, _RIDGE = 4.0, 3.0, 60.0
_LEAST_COUNT = 3


def headlines() -> list[list[str]]:
    """Form, importance, headline and summary."""
    files = sorted((GRAMMARS / "headlines").glob("*.tsv"))
    return [line.split("\t") for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def tune(rows: list[list[str]]) -> dict[str, NDArray[Any]]:
    models.ENCODER.install()
    files = models.encoder()
    assert files
    encoder = SentenceEncoder(*files)
    counter = CountVectorizer(analyzer=lambda row: features(*row[2:]), min_df=_LEAST_COUNT)
    words = counter.fit_transform(rows)
    vectors = _VECTOR_SCALE * np.array([encoder.vector(f"{title}. {summary}") for _, _, title, summary in rows])
    both = _fitted(sparse.hstack([words, vectors]).tocsr(), rows)
    return {
        "features": np.frombuffer("\n".join(counter.get_feature_names_out()).encode(), np.uint8),
        "words": both[: words.shape[1]],
        "meaning": _VECTOR_SCALE * both[words.shape[1] :],
        "words_alone": _fitted(words, rows),
    }


def _fitted(inputs: Any, rows: list[list[str]]) -> NDArray[np.float16]:
    """[feature, plainness or importance]  One feature is in every row, and stands for the intercept."""
    plainness = LogisticRegression(alpha=_PENALTY, fit_intercept=False, max_iter=1000)
    plainness.fit(inputs, [row[0] == "report" for row in rows])
    importance = Ridge(_RIDGE, fit_intercept=False).fit(inputs, [int(row[1]) for row in rows])
    return np.stack([plainness.coef_[0], importance.coef_], axis=1).astype(np.float16)
