"""The code and the phrases in grammars/ agree."""

import ast
from pathlib import Path
from string import Formatter

from newsdial.language import phrases

SOURCES = [ast.parse(path.read_text("utf-8")) for path in (Path(__file__).parents[1] / "newsdial").rglob("*.py")]
CALLS = [
    node
    for source in SOURCES
    for node in ast.walk(source)
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("phrase", "say", "insist") and node.args
    if isinstance(node.args[0], ast.Constant)
]


def test_every_phrase_that_the_code_names_exists_and_is_given_its_values():
    assert len(CALLS) > 200
    for call in CALLS:
        key = call.args[0].value
        wanted = {name for _, name, _, _ in Formatter().parse(phrases()[key]) if name}
        assert wanted <= {keyword.arg for keyword in call.keywords}, key
