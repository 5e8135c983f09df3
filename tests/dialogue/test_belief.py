import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.dialogue.belief import Belief
from newsdial.dialogue.policy import BeliefSummary, Choice, RulePolicy
from newsdial.dialogue.queries import about
from newsdial.slu.acts import Act, ActType, Slot

PERU, MALI, CHAD = about("peru"), about("mali"), about("chad")


@st.composite
def evidence(draw):
    weights = draw(st.lists(st.floats(0, 1), min_size=3, max_size=3))
    return [(act, weight / max(1, sum(weights))) for act, weight in zip((PERU, MALI, CHAD), weights, strict=True)]


def chance_of(belief, act):
    return dict(belief.goals).get(act, 0)


def test_a_first_turn_is_believed_as_far_as_it_was_heard():
    assert Belief().observe([(PERU, 0.5), (MALI, 0.2)]).goals == ((PERU, 0.5), (MALI, 0.2))


def test_uncertain_turns_that_agree_add_up():
    belief = Belief().observe([(MALI, 0.4), (PERU, 0.35)]).observe([(CHAD, 0.4), (PERU, 0.35)])
    assert belief.goals[0][0] == PERU
    assert belief.chance(0) > 0.5


def test_a_clear_new_request_outweighs_an_old_doubt():
    assert Belief().observe([(PERU, 0.55)]).observe([(MALI, 0.95)]).chance(0) > 0.9


def test_no_counts_against_what_was_offered_even_when_it_is_heard_again():
    heard = [(PERU, 0.5), (MALI, 0.3)]
    belief = Belief().observe(heard).refuse([PERU], 1)
    assert chance_of(belief, MALI) > 0.5
    assert belief.observe(heard).goals[0][0] == MALI


def test_readings_that_are_after_the_same_thing_are_summed():
    by_name = Act(ActType.READNEWS, (Slot("location", "Peru"),))
    assert Belief().observe([(PERU, 0.3), (by_name, 0.4)]).goals == ((by_name, pytest.approx(0.7)),)


@given(st.lists(st.tuples(evidence(), st.sampled_from([PERU, MALI, None]), st.floats(0, 1)), max_size=8))
def test_a_belief_stays_a_ranked_distribution(turns):
    belief = Belief()
    for heard, refused, certainty in turns:
        belief = belief.observe(heard)
        if refused:
            before, belief = chance_of(belief, refused), belief.refuse([refused], certainty)
            assert chance_of(belief, refused) <= before + 1e-9
        chances = [chance for _, chance in belief.goals]
        assert chances == sorted(chances, reverse=True)
        assert all(chance >= 0 for chance in chances)
        assert sum(chances) <= 1 + 1e-9


@pytest.mark.parametrize(
    ("first", "second", "choice"),
    [(0.9, 0.05, Choice.ACT), (0.5, 0.1, Choice.CONFIRM), (0.45, 0.4, Choice.OFFER_TWO), (0.1, 0.1, Choice.ASK_AGAIN)],
)
def test_the_rules_ask_more_the_less_sure_they_are(first, second, choice):
    assert RulePolicy()(BeliefSummary(first, second, 0)) == choice
