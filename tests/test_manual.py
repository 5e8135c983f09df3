"""What the manual shows is what the product does."""

import re
from pathlib import Path

import pytest

from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Options, open_conversation
from newsdial.dialogue.registry import HANDLERS
from newsdial.dialogue.reply import Progress
from newsdial.slu.grammar.phrasings import act_of, read_phrasings

ROOT = Path(__file__).parent.parent
ROWS = re.findall(r'^\| (".*?) \|.*\| `(\w+)` \|$', (ROOT / "docs/what-you-can-say.md").read_text("utf-8"), re.M)
EXAMPLES = [(example, act) for examples, act in ROWS for example in re.findall(r'"(.*?)"', examples)]


def typed(text):
    return Recognition.typed(text)


@pytest.fixture(scope="module")
def after_a_list(tmp_path_factory):
    with open_conversation(Options(tmp_path_factory.mktemp("home"), sample=True)) as conversation:
        conversation.answer(typed("top stories"))
        yield conversation


@pytest.mark.parametrize(("example", "act"), EXAMPLES)
def test_each_example_of_what_you_can_say_is_understood(after_a_list, example, act):
    turn = after_a_list.plan(typed(example))
    assert turn.slu.best.act.type == act
    assert turn.reply.action not in ("ignore", "reprompt")


def test_every_act_in_the_grammars_has_a_handler():
    assert {act_of(line.frame) for line in read_phrasings(None).lines} == set(HANDLERS)


def test_the_readmes_conversation_is_a_real_one(tmp_path):
    shown = re.search(r"```text\n(You: .*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    with open_conversation(Options(tmp_path, sample=True)) as conversation:
        conversation.played(opening := conversation.opening(), Progress(len(opening.lines)))
        for exchange in shown.split("You: ")[1:]:
            request, _, reply = exchange.partition("\n")
            assert conversation.answer(typed(request)).reply.text.split() == reply.split()
