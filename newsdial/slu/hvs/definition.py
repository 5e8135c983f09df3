"""The model as text, in the style of the paper's Table 1."""

import re
from collections.abc import Sequence

import numpy as np

from newsdial.slu.hvs.annotation import MAX_DEPTH
from newsdial.slu.hvs.model import Floats, HvsModel, Indices, States

_STATE = re.compile(
    r"<StateName> SS\+(\S+)\s+<StackOP> (.+)\s+<TagTrans> (\S+)\s+<Novelty> (\S+)\s+<Output>(.*)",
)


def write_definition(model: HvsModel) -> str:
    stacks = model.states.stacks
    # As in HTK, a tilde refers to a distribution that states share.
    tied = {number: f" ~{first + 1}" for first, *others in model.states.dummies for number in others}
    states = (_state(model, number, tied.get(number) or _outputs(model, number)) for number in range(len(stacks)))
    header = f"""\
<NumStates> {len(stacks)}
<NumTermTags> {len({stack[-1] for stack in stacks})}
<MaxStackDepth> {MAX_DEPTH}
<VocabSize> {len(model.vocabulary)}
<Background>{_pairs(model, model.background, np.arange(len(model.vocabulary)))}
<Reopen> {" ".join(f"{root} {p:.3g}" for root, p in model.reopen.items())}
<BeginHVS>
"""
    return header + "".join(states) + "<EndHVS>\n"


def _state(model: HvsModel, number: int, output: str) -> str:
    return f"""\
<State> {number + 1}
  <StateName> SS+{"+".join(model.states.stacks[number])}
  <StackOP> {" ".join(f"{p:.4g}" for p in model.shift[number])}
  <TagTrans> {model.push[number]:.4g}
  <Novelty> {model.novelty[number]:.4g}
  <Output>{output}
"""


def _outputs(model: HvsModel, state: int) -> str:
    output = model.output[:, state]
    return _pairs(model, output, np.argsort(-output, kind="stable")[: np.count_nonzero(output)])


def _pairs(model: HvsModel, probabilities: Floats, order: Indices) -> str:
    symbols = list(model.vocabulary)
    return "".join(f" {symbols[w]} {probabilities[w]:.3g}" for w in order)


def read_definition(text: str) -> HvsModel:
    """Raises ValueError or LookupError if the text is not a whole definition."""
    header = dict(re.findall(r"<(\w+)> (.*)", text[: text.index("<BeginHVS>")]))
    names, shifts, pushes, novelties, outputs = zip(*_STATE.findall(text[: text.index("<EndHVS>")]), strict=True)
    background, reopen = header["Background"].split(), header["Reopen"].split()
    vocabulary = {symbol: number for number, symbol in enumerate(background[::2])}
    return HvsModel(
        States([tuple(name.split("+")) for name in names]),
        vocabulary,
        np.array([line.split() for line in shifts], float),
        np.array(pushes, float),
        _read_outputs(outputs, vocabulary),
        np.array(novelties, float),
        np.array(background[1::2], float),
        dict(zip(reopen[::2], map(float, reopen[1::2]), strict=True)),
    )


def _read_outputs(lines: Sequence[str], vocabulary: dict[str, int]) -> Floats:
    output = np.zeros((len(lines), len(vocabulary)))
    for state, line in enumerate(lines):
        fields = line.split()
        if len(fields) == 1:
            output[state] = output[int(fields[0].removeprefix("~")) - 1]
        else:
            output[state, [vocabulary[symbol] for symbol in fields[::2]]] = np.array(fields[1::2], float)
    return output.T
