"""The metrics and features, on examples worked by hand."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.lab.corpus import Chunk, bio_chunks, bio_tags
from newsdial.lab.evaluation import FLOOR, Estimate, Marked, Scores
from newsdial.lab.features import ngrams
from newsdial.lab.ontology import likeliest_paths

HALF_RIGHT = Marked({"inform", "cheap", "centre"}, {"inform", "north"}, {"inform": 0.9, "north": 0.6, "cheap": 0.4})
ALL_RIGHT = Marked({"bye"}, {"bye"}, {"bye": 1.0})
NETWORK = ((("a", 1.0),), (("", 0.6), ("cheap", 0.4)), (("place", 0.9), ("plate", 0.1)))


def test_f_is_twice_the_overlap_over_both_sizes():
    assert HALF_RIGHT.f == 2 * 1 / (3 + 2)
    assert Marked(set(), set(), {}).f == 1


def test_ice_charges_for_doubt_in_the_truth_and_for_belief_in_the_rest():
    assert HALF_RIGHT.ice == pytest.approx(-math.log(0.9 * (1 - 0.6) * 0.4 * FLOOR) / (1 + 3))
    assert ALL_RIGHT.ice == 0


def test_pooled_f_weighs_concepts_and_mean_f_weighs_utterances():
    scores = Scores.of([HALF_RIGHT, ALL_RIGHT])
    assert scores.pooled_f.value == pytest.approx(2 * 2 / 7)
    assert scores.mean_f.value == pytest.approx((0.4 + 1) / 2)


def test_a_bootstrap_interval_is_near_the_textbook_one():
    estimate = Estimate.ratio([0, 1] * 200)
    assert (estimate.low, estimate.high) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.007)


def test_an_ngram_of_a_network_may_pass_over_an_empty_arc():
    features = ngrams([(NETWORK, 1)])
    assert features["cheap"] == pytest.approx(0.4)
    assert features["a place"] == pytest.approx((0.6 * 0.9) ** (1 / 2))
    assert features["a cheap plate"] == pytest.approx((0.4 * 0.1) ** (1 / 3))


def test_the_likeliest_paths_come_first():
    assert likeliest_paths(NETWORK, 2) == [(("a", "place"), 0.6), (("a", "cheap", "place"), pytest.approx(0.4))]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3), st.sampled_from("xy"))))
def test_chunks_survive_bio_tags(spans):
    chunks, end = [], 0
    for gap, length, slot in spans:
        chunks.append(Chunk(end + gap, end := end + gap + length, slot))
    assert list(bio_chunks(bio_tags(chunks, end))) == chunks
