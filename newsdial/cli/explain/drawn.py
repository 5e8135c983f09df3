"""The reasoning behind a turn, drawn with rich. Every string goes through Text, so none is read as markup."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from newsdial.asr.network import Bin, confusion_network
from newsdial.cli.explain.parts import SHOWN, Branch, act_text, branches
from newsdial.conversation.conversation import Turn
from newsdial.text import printable

_WIDEST = 100
_BAR = 12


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
    best = turn.understanding.best
    yield "N-best", _ranking([(each.text, each.posterior) for each in turn.recognition.nbest])
    if network := confusion_network(turn.recognition):
        yield "Confusion\nnetwork", Columns(map(_bin, network), padding=(0, 2))
    if best.parse:
        yield "HVS tree", _grown(Tree("", hide_root=True, guide_style="dim"), branches(best.parse))
    if best.annotation:
        yield "Annotation", _text(best.annotation)
    yield "Readings", _ranking([(act_text(each.act), each.probability) for each in turn.understanding.readings])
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
