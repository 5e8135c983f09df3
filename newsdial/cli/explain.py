"""The reasoning behind a turn, in bare lines or drawn. Every drawn string goes through Text, so none is markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TextIO

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from newsdial.asr.confusion_network import Bin, confusion_network
from newsdial.conversation.turn import Turn
from newsdial.slu.acts import Act, Tagged
from newsdial.text import printable

SHOWN = 5  # of each kind of rival

_WIDEST = 100
_BAR = 12


@dataclass(frozen=True)
class Branch:
    concept: str
    words: str  # only a leaf has any
    children: tuple[Branch, ...] = ()


def branches(parse: Sequence[Tagged], depth: int = 0) -> tuple[Branch, ...]:
    """Turns vector states back into a tree: neighbours whose stacks agree this deep share a branch."""
    grown = []
    for concept, run in groupby(parse, key=lambda tagged: tagged.stack[depth : depth + 1]):
        span = list(run)
        if concept and any(len(tagged.stack) > depth + 1 for tagged in span):
            grown.append(Branch(concept[0], "", branches(span, depth + 1)))
        else:
            grown.append(Branch("".join(concept), " ".join(tagged.words for tagged in span)))
    return tuple(grown)


def act_text(act: Act) -> str:
    slots = ", ".join(f"{slot.name} = {slot.value}" for slot in act.slots)
    return act.type + (f".{act.variety}" if act.variety else "") + (f"({slots})" if slots else "")


def describe_plainly(turn: Turn) -> Iterator[str]:
    yield from _ranked("Hypothesis", ((each.text, each.posterior) for each in turn.recognition.nbest))
    for place, rivals in enumerate(confusion_network(turn.recognition), 1):
        if len(rivals) > 1:
            yield f"Word {place}: " + "; or ".join(_weighed(word, posterior) for word, posterior in rivals[:SHOWN])
    for tagged in turn.slu.parse:
        yield f"State of {tagged.words}: {', '.join(tagged.stack)}"
    if turn.slu.annotation:
        yield f"Annotation: {turn.slu.annotation}"
    yield from _ranked("Reading", ((act_text(each.act), each.probability) for each in turn.slu.readings))
    yield from _ranked("Belief", turn.belief)
    yield f"Action: {turn.reply.action}"


def _ranked(title: str, rivals: Iterable[tuple[str, float]]) -> Iterator[str]:
    for rank, (text, probability) in enumerate(list(rivals)[:SHOWN], 1):
        yield f"{title} {rank}: {_weighed(text, probability)}"


def _weighed(text: str, probability: float) -> str:
    return f"{text or 'nothing'}, {probability:.0%}"


def draw(turn: Turn, out: TextIO) -> None:
    console = Console(file=out)
    console.print(picture(turn), width=min(console.width, _WIDEST))


def picture(turn: Turn) -> Panel:
    grid = Table.grid(padding=(1, 2), collapse_padding=True)
    grid.add_column(style="bold cyan", no_wrap=True)
    grid.add_column()
    for title, part in _stages(turn):
        grid.add_row(title, part)
    return Panel(
        grid, subtitle=_text(f"action: {turn.reply.action}", "bold"), subtitle_align="left", border_style="dim"
    )


def _stages(turn: Turn) -> Iterator[tuple[str, RenderableType]]:
    yield "N-best", _ranking([(each.text, each.posterior) for each in turn.recognition.nbest])
    if network := confusion_network(turn.recognition):
        yield "Confusion\nnetwork", Columns(map(_bin, network), padding=(0, 2))
    if turn.slu.parse:
        yield "HVS tree", _grown(Tree("", hide_root=True, guide_style="dim"), branches(turn.slu.parse))
    if turn.slu.annotation:
        yield "Annotation", _text(turn.slu.annotation)
    yield "Readings", _ranking([(act_text(each.act), each.probability) for each in turn.slu.readings])
    if turn.belief:
        yield "Belief", _ranking(turn.belief)


def _ranking(rivals: Sequence[tuple[str, float]]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(width=_BAR)
    table.add_column(width=4, justify="right")
    table.add_column(overflow="fold")
    for rank, (text, probability) in enumerate(rivals[:SHOWN]):
        colour = "yellow" if rank else "green"
        bar = ProgressBar(1, probability, _BAR, complete_style=colour, finished_style=colour)
        table.add_row(bar, f"{probability:.0%}", _text(text or "(nothing)", "" if rank else "bold"))
    if len(rivals) > SHOWN:
        table.add_row("", "", _text(f"and {len(rivals) - SHOWN} more", "dim"))
    return table


def _bin(rivals: Bin) -> Text:
    if len(rivals) == 1:
        return _text(rivals[0][0], "bold")
    shown = enumerate(rivals[:SHOWN])
    return Text("\n").join(
        _text(word or "-", "yellow" if rank else "bold green").append(f" {posterior:.0%}", "dim not bold")
        for rank, (word, posterior) in shown
    )


def _grown(tree: Tree, children: Sequence[Branch]) -> Tree:
    for branch in children:
        concept = _text(branch.concept, "dim" if branch.concept == "DUMMY" else "magenta")
        _grown(tree.add(Text(" ").join(filter(None, (concept, _text(branch.words, "bold"))))), branch.children)
    return tree


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))
