"""Compares three dialogue managers, or learns the shipped policy again.

simulated: a simulated listener, whose words are garbled at several rates.
measure: records how real recognitions of the tuning requests fare, for the simulation to imitate.
spoken: the same listener with synthetic voices, in a recorded room with dishes at 10 dB, through the real recogniser.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from scipy.stats import binomtest, sem

from benchmarks import EDITION
from benchmarks.hearing.errors import hearing
from benchmarks.hearing.speech import ROOMS, VOICES, spoken
from benchmarks.hearing.systems import newsdial
from benchmarks.hearing.trials import voiced_tasks
from benchmarks.synthetic_news import NOW
from benchmarks.talking.outside import vosk_model
from newsdial.conversation.conversation import Conversation, Options, open_conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.dialogue.policy import LearnedPolicy, RulePolicy
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.lab.simulation.channel import OUTCOMES
from newsdial.lab.simulation.learning import learn_policy
from newsdial.lab.simulation.listener import (
    Channels,
    Goal,
    Result,
    converse,
    goals_in,
    noisy,
    with_belief,
    with_top_hypothesis,
)
from newsdial.slu.acts import Act, Context, SluResult
from newsdial.tts.normalisation import Normaliser

ERROR_RATES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
SIMULATED, SPOKEN, LESSONS = 4_000, 200, 300_000  # dialogues
PLOT = Path(__file__).parents[1] / "docs" / "policy.png"
_ASKING = ("news about {}", "what's the latest on {}", "anything on {}", "tell me about {}")

Comparison = dict[str, list[Result]]  # by manager


class Voice:
    """One speaker, who never says a thing twice in quite the same way."""

    def __init__(self, understood: Callable[[str, str, int, Context], SluResult], chance: random.Random) -> None:
        self._understood, self._voice, self._asking = understood, chance.choice(VOICES), chance.choice(_ASKING)
        self._said = Counter[str]()

    def hear(self, act: Act, context: Context, /) -> SluResult:
        text = self._words(act)
        self._said[text] += 1
        return self._understood(text, self._voice, self._said[text] - 1, context)

    def _words(self, act: Act) -> str:
        if topic := act.value("topic"):
            return f"no, I said {topic}" if act.variety else self._asking.format(topic)
        return {"AFFIRM": "yes", "NEGATE": "no"}.get(act.type, f"number {act.value('order')}")


def voices(conversation: Conversation) -> Channels:
    recogniser = NewsRecogniser.load(Path(vosk_model()))
    recogniser = recogniser.adapted(conversation.newsroom.edition)

    @cache
    def understood(text: str, voice: str, attempt: int, context: Context) -> SluResult:
        return conversation.understand(
            recogniser.recognise(spoken(text, voice, ROOMS["10dB"], attempt), context), context
        )

    return partial(Voice, understood)


def compare(ctx: TurnContext, goals: Sequence[Goal], channels: Channels, dialogues: int) -> Comparison:
    managers = {
        "Top hypothesis, rules": with_top_hypothesis(RulePolicy()),
        "Belief, rules": with_belief(RulePolicy()),
        "Belief, learned policy": with_belief(LearnedPolicy.read()),
    }
    return {
        name: [converse(ctx, manager, goals, channels, f"trial {number}") for number in range(dialogues)]
        for name, manager in managers.items()
    }


def failures(results: Sequence[Result]) -> tuple[float, float, float]:
    """The percentage, and its 95% Wilson interval."""
    test = binomtest(sum(not result.success for result in results), len(results))
    low, high = test.proportion_ci(method="wilson")
    return 100 * test.statistic, 100 * low, 100 * high


def print_table(comparisons: dict[str, Comparison]) -> None:
    def mean(values: list[int]) -> str:
        return f"{fmean(values):.2f} ± {1.96 * sem(values):.2f}"

    print("| Errors | Manager | Failed dialogues | Turns | Wrong stories |\n|---|---|---|---|---|")
    for condition, comparison in comparisons.items():
        for name, results in comparison.items():
            failed = "{:.1f}% ({:.1f} to {:.1f})".format(*failures(results))
            turns, wrong = mean([r.turns for r in results]), mean([r.wrong_stories for r in results])
            print(f"| {condition} | {name} | {failed} | {turns} | {wrong} |")


def plot(comparisons: Sequence[Comparison]) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    rates = [100 * rate for rate in ERROR_RATES]
    for name, marker in zip(comparisons[0], "os^", strict=True):
        failed, low, high = zip(*(failures(comparison[name]) for comparison in comparisons), strict=True)
        axes.plot(rates, failed, marker=marker, label=name)
        axes.fill_between(rates, low, high, alpha=0.2)
    axes.set(xlabel="Requests misunderstood (%)", ylabel="Failed dialogues (%)", title="With a simulated listener")
    axes.legend()
    figure.savefig(PLOT, dpi=110)


def measure_outcomes() -> None:
    with newsdial(Path(vosk_model())) as system:
        found = [
            ("answer" if task.before else "request", heard)
            for room in ("30dB", "10dB")
            for task, voice in voiced_tasks("tune")
            if (heard := hearing(system, task, voice, ROOMS[room]))
        ]
    rows = (f"{kind}\t{h.kind}\t{h.confidence:.2f}\t{h.runner_up:.3f}\t{h.truth:.3f}\n" for kind, h in found)
    OUTCOMES.write_text("kind\toutcome\tfirst\tsecond\ttruth\n" + "".join(rows), "utf-8")
    again = [heard.again.kind != "right" for _, heard in found if heard.again]
    print(f"{len(again) / len(found):.0%} went wrong, and {fmean(again):.0%} of those did so again when repeated.")


@contextmanager
def opened(feeds: tuple[str, ...]) -> Iterator[tuple[Conversation, TurnContext, list[Goal]]]:
    with (
        tempfile.TemporaryDirectory() as home,
        open_conversation(Options(Path(home), feeds, sample=not feeds, now=NOW)) as conversation,
    ):
        newsroom, edition = conversation.newsroom, conversation.newsroom.edition
        edition.search = cache(edition.search)  # type: ignore[method-assign]  # the same requests come up again
        ctx = TurnContext(State(warned=True), newsroom, newsroom.snapshot, Normaliser(Path(home)), NOW, typed=False)
        yield conversation, ctx, goals_in(edition)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("simulated", "spoken", "learn", "measure"))
    if (job := parser.parse_args().job) == "measure":
        measure_outcomes()
        return
    # Nothing that ships is trained on other people's news.
    with opened(() if job == "learn" else (str(EDITION),)) as (conversation, ctx, goals):
        if job == "learn":
            learn_policy(ctx, goals, LESSONS).write()
        elif job == "spoken":
            print_table({"Vosk": compare(ctx, goals, voices(conversation), SPOKEN)})
        else:
            results = {f"{rate:.0%}": compare(ctx, goals, noisy(rate, goals), SIMULATED) for rate in ERROR_RATES}
            print_table(results)
            plot(list(results.values()))


if __name__ == "__main__":
    main()
