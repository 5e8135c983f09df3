"""What kind of item a story is, and how much its subject matters: two linear models over its words and its vector.

They are fitted to grammars/headlines/ by `python -m newsdial.lab.tuning appraiser`.
"""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from newsdial.language import word_list, word_set
from newsdial.news.search.embeddings import Floats

WEIGHTS = Path(__file__).with_name("appraiser.npz")
_SIDE_SECTIONS = word_set("feeds.side_sections")
# Log odds, set by hand: these signs are surer than a model of a few thousand headlines can learn.
_IN_A_SIDE_SECTION, _SIDE_LABELLED = -2.5, -5
_TOKEN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|\d+|[?!:|.](?= |$)|(?<!\w)['\"](?=\w)")
_SIDE_LABEL = re.compile(rf"(?i)(?:^[^:]{{0,30}}\b|\|\s)(?:{'|'.join(word_list('feeds.side_labels'))})\s*(?::|$)")
_OPENING = 30  # tokens of a summary


class Appraisal(NamedTuple):
    plainness: float  # the chance that it is straight news, whose headline says what happened
    importance: float  # from 0, for trivia, to 3, for what would lead a bulletin


def features(title: str, summary: str) -> set[str]:
    headline, opening = _tokens(title), _tokens(summary)
    found = {*headline, *map(" ".join, pairwise(("^", *headline, "$"))), *(f"~{word[-2:]}" for word in headline)}
    return found | {f"summary {word}" for word in opening[:_OPENING]} | {f"length {min(len(headline) // 3, 6)}", ""}


def appraise(title: str, summary: str, link: str, byline: str, vector: Floats | None) -> Appraisal:
    index, weights = _model()
    rows = [index[feature] for feature in features(title, summary) if feature in index]
    if vector is None:
        odds, importance = weights["words_alone"][rows].sum(axis=0)
    else:
        odds, importance = weights["words"][rows].sum(axis=0) + vector @ weights["meaning"]
    odds += _IN_A_SIDE_SECTION * (not _SIDE_SECTIONS.isdisjoint(urlsplit(link).path.lower().split("/")[:-1]))
    is_signed = bool(byline) and title.startswith((f"{byline}:", f"{byline.rpartition(' ')[2]}:"))
    odds += _SIDE_LABELLED * bool(is_signed or _SIDE_LABEL.search(title))
    return Appraisal(float(1 / (1 + np.exp(-odds))), float(np.clip(importance, 0, 3)))


def _tokens(text: str) -> list[str]:
    found = _TOKEN.findall(re.sub("[‘’]", "'", re.sub("[“”]", '"', text.lower())))
    return ["0" if token.isdigit() else token for token in found]


@cache
def _model() -> tuple[dict[str, int], dict[str, Floats]]:
    with np.load(WEIGHTS) as saved:
        index = {feature: row for row, feature in enumerate(saved["features"].tobytes().decode().split("\n"))}
        return index, {name: saved[name].astype(np.float32) for name in ("words", "meaning", "words_alone")}
