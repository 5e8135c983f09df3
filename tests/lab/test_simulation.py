import random
from functools import cache
from itertools import product
from statistics import fmean

import pytest

from newsdial.conversation.conversation import Options, open_conversation
from newsdial.dialogue.policy import BeliefSummary, Choice, LearnedPolicy, RulePolicy
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.lab.simulation.learning import learn_policy, reward
from newsdial.lab.simulation.listener import converse, goals_in, noisy, with_belief, with_top_hypothesis
from newsdial.slu.acts import Context
from newsdial.tts.normalisation import Normaliser


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with open_conversation(Options(home, sample=True)) as conversation:
        newsroom, edition = conversation.newsroom, conversation.newsroom.edition
        edition.search = cache(edition.search)
        yield (
            TurnContext(State(warned=True), newsroom, newsroom.snapshot, Normaliser(home), conversation.now()),
            goals_in(edition),
        )


def dialogues(world, manager, error_rate, count=600):
    ctx, goals = world
    return [converse(ctx, manager, goals, noisy(error_rate, goals), f"test {n}") for n in range(count)]


def test_the_channel_garbles_the_share_of_requests_that_it_is_told_to(world):
    _, goals = world
    channels, request = noisy(0.3, goals), goals[0].request
    heard = [channels(random.Random(seed)).hear(request, Context()).best.act for seed in range(1000)]
    assert fmean(act != request for act in heard) == pytest.approx(0.3, abs=0.04)


def test_without_errors_the_listener_gets_the_story(world):
    results = dialogues(world, with_belief(RulePolicy()), 0, 100)
    assert all(result.success and not result.wrong_stories for result in results)


def test_the_shipped_policy_fails_less_than_the_top_hypothesis(world):
    learned, top = (
        dialogues(world, m, 0.3) for m in (with_belief(LearnedPolicy.read()), with_top_hypothesis(RulePolicy()))
    )
    assert sum(not result.success for result in learned) < 0.8 * sum(not result.success for result in top)


def test_learning_finds_out_to_act_when_sure(world, tmp_path):
    learned = learn_policy(*world, 3000)
    assert learned.choices[9, 0, 0] == Choice.ACT
    trained, timid = (dialogues(world, with_belief(p), 0.2, 200) for p in (learned, lambda _: Choice.CONFIRM))
    assert fmean(map(reward, trained)) > fmean(map(reward, timid))
    learned.write(tmp_path / "policy.tsv")
    assert LearnedPolicy.read(tmp_path / "policy.tsv") == learned


def test_the_shipped_policy_acts_when_sure_and_never_when_lost():
    policy = LearnedPolicy.read()
    assert {policy(BeliefSummary(first, 0, asked)) for first in (0.8, 0.9, 1) for asked in (0, 3)} == {Choice.ACT}
    lost = [
        BeliefSummary(first, second, asked) for first in (0.05, 0.2, 0.3) for second in (0, 0.2) for asked in (0, 3)
    ]
    assert Choice.ACT not in set(map(policy, lost))


@pytest.mark.parametrize("policy", [LearnedPolicy.read(), RulePolicy()])
def test_surer_never_means_more_asking(policy):
    asking = {Choice.ACT: 0, Choice.CONFIRM: 1, Choice.OFFER_TWO: 1, Choice.ASK_AGAIN: 2}
    beliefs = [(first / 20, second / 20) for first in range(21) for second in range(min(first, 20 - first) + 1)]
    for asked in (0, 1):
        asks = {belief: asking[policy(BeliefSummary(*belief, asked))] for belief in beliefs}
        for one, other in product(beliefs, repeat=2):
            if one[0] >= other[0] and one[1] <= other[1]:
                assert asks[one] <= asks[other], (one, other)
