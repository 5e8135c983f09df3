import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.asr.confusion_network import confusion_network
from newsdial.asr.hypotheses import Hypothesis, Recognition, Word
from newsdial.asr.lattice import merge

sentences = st.lists(st.sampled_from(["read", "the", "first", "third", "one"]), max_size=5).map(" ".join)
recognitions = st.dictionaries(sentences, st.floats(0.001, 0.125), min_size=1, max_size=8).map(
    lambda alternatives: Recognition.of(alternatives.items())
)


def paths(lattice, node=0):
    if node == lattice.end:
        return {"": 1.0}
    return {
        f"{arc.word} {rest}".strip(): arc.probability * chance
        for arc in lattice.arcs
        if arc.source == node
        for rest, chance in paths(lattice, arc.target).items()
    }


@given(recognitions)
def test_the_lattice_holds_exactly_the_hypotheses_with_their_posteriors(recognition):
    assert paths(merge(recognition)) == pytest.approx({h.text: h.posterior for h in recognition.nbest})


@given(recognitions)
def test_arcs_run_forwards_in_order_and_only_the_last_have_no_word(recognition):
    lattice = merge(recognition)
    assert [arc.source for arc in lattice.arcs] == sorted(arc.source for arc in lattice.arcs)
    assert all(arc.source < arc.target and (arc.target == lattice.end) == (not arc.word) for arc in lattice.arcs)


def test_paths_share_their_beginnings_and_their_endings():
    lattice = merge(Recognition.of([("read the first one", 0.6), ("read the third one", 0.4)]))
    assert [arc.word for arc in lattice.arcs] == ["read", "the", "first", "third", "one", ""]


def test_silence_is_a_lattice_with_one_empty_path():
    assert paths(merge(Recognition(()))) == {"": 1.0}


@given(recognitions)
def test_every_bin_holds_all_the_probability(recognition):
    total = sum(hypothesis.posterior for hypothesis in recognition.nbest)
    for rivals in confusion_network(recognition):
        assert sum(posterior for _, posterior in rivals) == pytest.approx(total)


@given(recognitions)
def test_every_hypothesis_is_a_path_through_the_network(recognition):
    for hypothesis in recognition.nbest:
        said, reached = hypothesis.text.split(), {0}
        for rivals in map(dict, confusion_network(recognition)):
            reached = {n + 1 for n in reached if n < len(said) and said[n] in rivals} | (
                reached if "" in rivals else set()
            )
        assert len(said) in reached


def test_rival_words_meet_in_the_bin_of_their_time():
    best = Hypothesis((Word("any", 0, 1), Word("news", 1, 2), Word("today", 2, 3)), 0.75)
    rival = Hypothesis((Word("shoes", 1, 2),), 0.25)
    assert confusion_network(Recognition((best, rival))) == (
        (("any", 0.75), ("", 0.25)),
        (("news", 0.75), ("shoes", 0.25)),
        (("today", 0.75), ("", 0.25)),
    )
