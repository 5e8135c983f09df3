"""The model on a tiny domain, where every parse can be listed."""

import math
from dataclasses import replace
from itertools import islice, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.errors import Problem
from newsdial.slu.hvs.annotation import Concept, expand, parse
from newsdial.slu.hvs.chart import Chart
from newsdial.slu.hvs.definition import read_definition, write_definition
from newsdial.slu.hvs.examples import Example, TrainingSet
from newsdial.slu.hvs.lexicon import Lexicon, LexiconEntry
from newsdial.slu.hvs.model import END, FINAL, START, UNKNOWN
from newsdial.slu.hvs.training import expectation_maximisation, train

SENTENCES = {
    "fly to rome": "FLY(TO(CITY(rome)))",
    "to new york please": "FLY(TO(CITY(new york)))",
    "fly from oslo": "FLY(FROM(CITY(oslo)))",
    "please from rome": "FLY(FROM(CITY(rome)))",
    "from oslo to rome": "FLY(FROM(CITY(oslo)) TO(CITY(rome)))",
    "please fly to york from rome": "FLY(TO(CITY(york)) FROM(CITY(rome)))",
    "stop please": "STOP(NOW)",
}
EXAMPLES = [Example(tuple(text.split()), parse(annotation, {"CITY"})) for text, annotation in SENTENCES.items()]
CITIES = [LexiconEntry("CITY", tuple(city.split()), city, 0.25) for city in ("rome", "oslo", "new york", "york")]


@pytest.fixture(scope="module")
def model():
    return train(EXAMPLES)


def probability(model, stacks, symbols):
    """The paper's product, term by term."""
    index = model.states.index
    total = model.push[index[stacks[0]]] * model.emission(START)[index[stacks[0]]]
    for (before, after), symbol in zip(pairwise([*stacks, FINAL]), [*symbols, END], strict=True):
        if before[: len(after) - 1] != after[:-1]:
            return 0
        pops = len(before) - len(after) + 1
        total *= model.shift[index[before], pops] * model.push[index[after]] * model.emission(symbol)[index[after]]
    return total


def groupings(words):
    if not words:
        yield (), 1
        return
    for symbols, chance in groupings(words[1:]):
        yield (words[0], *symbols), chance
    for city in (city for city in CITIES if words[: len(city.form)] == city.form):
        for symbols, chance in groupings(words[len(city.form) :]):
            yield ("CITY", *symbols), chance * city.probability


def all_parses(model, words, root):
    own = [stack for stack in model.states.stacks if stack[0] == root]
    return [
        (chance * probability(model, [(root,), *stacks], symbols), stacks)
        for symbols, chance in groupings(words)
        for stacks in product(own, repeat=len(symbols))
    ]


@pytest.mark.parametrize("text", ["to new york", "from rome please", "fly zeppelin to oslo", "stop"])
@pytest.mark.parametrize("root", ["FLY", "STOP"])
def test_the_sum_and_the_best_path_agree_with_brute_force(model, text, root):
    words, chart = tuple(text.split()), Chart(model, Lexicon(CITIES).spans)
    parses, best = all_parses(model, words, root), chart.best_parse(words, root)
    found = probability(model, [(root,), *(step.stack for step in best)], [step.span.symbol for step in best])
    ends, goes_on = chart.frames(words)[root], chart.frames(words, is_last=False)[root]
    assert ends + goes_on == pytest.approx(sum(p for p, _ in parses), rel=1e-9, abs=0)
    assert found * math.prod(step.span.probability for step in best) == pytest.approx(max(parses)[0], rel=1e-9, abs=0)


def test_a_frame_that_was_seen_to_be_followed_is_likelier_to_return_to_the_root():
    followed = [replace(e, is_last=e.annotation.name != "STOP") for e in EXAMPLES]
    model = read_definition(write_definition(train(followed, 2)))
    assert model.reopen["STOP"] > 0.5 > model.reopen["FLY"]


def test_the_constrained_likelihood_agrees_with_brute_force():
    example = EXAMPLES[2]
    for model, log_likelihood in islice(expectation_maximisation(TrainingSet([example])), 3):
        city = ("FLY", "FROM", "CITY")
        free = [stack for stack in expand(example.annotation) if stack not in (city, ("FLY",))]
        paths = ([("FLY",), *stacks, city] for stacks in product(free, repeat=2))
        total = sum(probability(model, path, ["fly", "from", "CITY"]) for path in paths)
        assert log_likelihood == pytest.approx(math.log(total))


@given(st.lists(st.sampled_from(EXAMPLES), min_size=1, max_size=8))
def test_likelihood_never_falls(examples):
    likelihoods = [likelihood for _, likelihood in islice(expectation_maximisation(TrainingSet(examples)), 8)]
    assert all(after >= before - 1e-9 for before, after in pairwise(likelihoods))
    assert likelihoods[-1] > likelihoods[0]


def test_cue_words_are_learnt_without_word_labels(model):
    steps = Chart(model, Lexicon(CITIES).spans).best_parse(("to", "oslo", "from", "new", "york"), "FLY")
    assert [(step.stack[1], step.span.value) for step in steps if step.span.value] == [
        ("TO", "oslo"),
        ("FROM", "new york"),
    ]


def test_the_smoothed_distributions_sum_to_one(model):
    assert np.allclose(np.delete(model.shift.sum(axis=1), model.states.index[FINAL]), 1)
    assert np.allclose(np.bincount(model.states.base, model.push), 1)
    assert model.emission(UNKNOWN)[model.states.index["FLY", "DUMMY"]] > 0
    assert np.allclose(sum(map(model.emission, model.vocabulary)), 1, atol=1e-3)


def test_a_sentence_too_short_for_its_annotation_does_no_harm():
    impossible = Example(("rome",), parse("FLY(TO(CITY(rome)))", {"CITY"}))
    assert np.isfinite(train([*EXAMPLES, impossible]).output).all()


def test_the_text_definition_gives_the_model_back(model):
    text = write_definition(model)
    again = read_definition(text)
    assert "<StateName> SS+FLY+TO+CITY" in text
    assert again.states.stacks == model.states.stacks
    assert np.allclose(again.shift, model.shift, rtol=1e-3)
    assert np.allclose(again.push, model.push, rtol=1e-3)
    assert all(np.allclose(again.emission(w), model.emission(w), rtol=1e-2) for w in model.vocabulary)


def test_an_annotation_expands_to_its_flattened_concepts_with_dummy_everywhere():
    assert ["+".join(stack) for stack in expand(parse("LISTNEWS(on(MAGAZINE(BBC)))", {"MAGAZINE"}))] == [
        "LISTNEWS",
        "LISTNEWS+DUMMY",
        "LISTNEWS+on",
        "LISTNEWS+on+DUMMY",
        "LISTNEWS+on+MAGAZINE",
        "LISTNEWS+on+MAGAZINE+DUMMY",
    ]


def test_the_stack_is_four_deep():
    assert max(map(len, expand(parse("A(B(C(D)))")))) == 4
    with pytest.raises(Problem, match="more than 4 concepts deep"):
        expand(parse("A(B(C(D(E))))"))


NAMES = st.sampled_from(["A", "on", "B.c"])
CONCEPTS = st.recursive(
    st.builds(Concept, NAMES) | st.just(Concept("CITY", value=("new", "york"))),
    lambda inner: st.builds(Concept, NAMES, st.lists(inner, max_size=3).map(tuple)),
)


@given(CONCEPTS)
def test_an_annotation_is_read_as_it_is_written(concept):
    assert parse(str(concept), {"CITY"}) == concept


@given(st.text("Ab() ", max_size=12))
def test_any_text_is_an_annotation_or_a_problem(text):
    try:
        concept = parse(text)
    except Problem as problem:
        assert "annotation" in str(problem)
    else:
        assert text.count("(") == text.count(")")
        assert parse(str(concept)) == concept
