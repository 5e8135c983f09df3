"""The model as text, in the style of the paper's Table 1."""

import re

import numpy as np

from newsdial.slu.hvs.annotation import DUMMY, MAX_DEPTH
from newsdial.slu.hvs.model import Floats, Indices, Model, States

_STATE = re.compile(
    r"<StateName> SS\+(\S+)\s+<StackOP> (.+)\s+<TagTrans> (\S+)\s+<Novelty> (\S+)\s+<Output>(.*)",
)
_TIED = " ~DUMMY"  # as in HTK, a tilde names a distribution that states share


def write_definition(model: Model) -> str:
    stacks = model.states.stacks
    dummy = next(number for number, stack in enumerate(stacks) if stack[-1] == DUMMY)
    header = f"""\
<NumStates> {len(stacks)}
<NumTermTags> {len({stack[-1] for stack in stacks})}
<MaxStackDepth> {MAX_DEPTH}
<VocabSize> {len(model.vocabulary)}
<Background>{_pairs(model, model.background, np.arange(len(model.vocabulary)))}
<Dummy>{_outputs(model, dummy)}
<BeginHVS>
"""
    return header + "".join(_state(model, number) for number in range(len(stacks))) + "<EndHVS>\n"


def _state(model: Model, number: int) -> str:
    stack = model.states.stacks[number]
    return f"""\
<State> {number + 1}
  <StateName> SS+{"+".join(stack)}
  <StackOP> {" ".join(f"{p:.4g}" for p in model.shift[number])}
  <TagTrans> {model.push[number]:.4g}
  <Novelty> {model.novelty[number]:.4g}
  <Output>{_TIED if stack[-1] == DUMMY else _outputs(model, number)}
"""


def _outputs(model: Model, state: int) -> str:
    output = model.output[:, state]
    return _pairs(model, output, np.argsort(-output, kind="stable")[: np.count_nonzero(output)])


def _pairs(model: Model, probabilities: Floats, order: Indices) -> str:
    symbols = list(model.vocabulary)
    return "".join(f" {symbols[w]} {probabilities[w]:.3g}" for w in order)


def read_definition(text: str) -> Model:
    """Raises ValueError or LookupError if the text is not a whole definition."""
    header = dict(re.findall(r"<(\w+)> (.*)", text[: text.index("<BeginHVS>")]))
    names, shifts, pushes, novelties, outputs = zip(*_STATE.findall(text[: text.index("<EndHVS>")]), strict=True)
    background = header["Background"].split()
    vocabulary = {symbol: number for number, symbol in enumerate(background[::2])}
    output = np.zeros((len(names), len(vocabulary)))
    dummy = _distribution(header.get("Dummy", ""), vocabulary)
    for state, line in enumerate(outputs):
        symbols, probabilities = dummy if line == _TIED else _distribution(line, vocabulary)
        output[state, symbols] = probabilities
    return Model(
        States([tuple(name.split("+")) for name in names]),
        vocabulary,
        np.array([line.split() for line in shifts], float),
        np.array(pushes, float),
        output.T,
        np.array(novelties, float),
        np.array(background[1::2], float),
    )


def _distribution(line: str, vocabulary: dict[str, int]) -> tuple[Indices, Floats]:
    fields = line.split()
    return np.array([vocabulary[symbol] for symbol in fields[::2]], np.intp), np.array(fields[1::2], float)
