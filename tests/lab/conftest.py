"""Two tiny made-up corpora, written in the formats of ATIS and DSTC2."""

import gzip
import json
import math
import random

import pytest

CITIES = ["oslo", "rome", "new york", "lima", "cape town", "perth"]
FLIGHTS = {
    "flights from FROM to TO": "flight",
    "show me flights to TO from FROM": "flight",
    "what is the fare from FROM to TO": "fare",
    "the fare to TO please": "fare",
    "any flights from FROM please": "flight",
}
FOODS = ["thai", "greek", "welsh", "modern european"]


def flight(chance):
    template, intent = chance.choice(list(FLIGHTS.items()))
    cities = dict(zip(("FROM", "TO"), chance.sample(CITIES, 2), strict=True))
    tagged = [
        (word, f"{'I' if n else 'B'}-{token.lower()}loc.city" if token in cities else "O")
        for token in template.split()
        for n, word in enumerate(cities.get(token, token).split())
    ]
    return "\t".join([*map(" ".join, zip(*tagged, strict=True)), intent])


def turn(chance):
    """A third of the time the top hypothesis loses the food. Only the system's question tells what "any" is about."""
    food, asked = chance.choice(FOODS), chance.choice(["food", "area"])
    said, act, slots = chance.choice(
        [
            (f"i want {food} food", "inform", [["food", food]]),
            (f"i want {food} food", "inform", [["food", food]]),
            ("any is fine", "inform", [[asked, "dontcare"]]),
            ("their phone number", "request", [["slot", "phone"]]),
            ("good bye", "bye", []),
        ]
    )
    misheard = "want" in said and chance.random() < 1 / 3
    nbest = [["i want food", 0.55], [said, 0.45]] if misheard else [[said, 1.0]]
    doubtful = food.split() if misheard else []
    bins = [[["!null", 0.55], [word, 0.45]] if word in doubtful else [[word, 1.0]] for word in said.split()]
    return {
        "system_acts": [{"act": "request", "slots": [["slot", asked]]}],
        "transcript": said,
        "nbest": [[text, math.log(p)] for text, p in nbest],
        "cnet": [[[word, math.log(p)] for word, p in arcs] for arcs in [[["<s>", 1.0]], *bins]],
        "semantics": [{"act": act, "slots": slots}],
    }


@pytest.fixture
def flights(tmp_path):
    chance = random.Random(0)
    for name, size in ("train", 96), ("test", 30):
        (tmp_path / f"{name}.tsv").write_text(
            "\n".join(["words\ttags\tintent", *(flight(chance) for _ in range(size))])
        )
    return tmp_path


@pytest.fixture
def restaurants(tmp_path):
    chance = random.Random(0)
    for name, size in ("train", 300), ("dev", 100):
        lines = "\n".join(json.dumps(turn(chance)) for _ in range(size))
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (tmp_path / "ontology.json").write_text(json.dumps({"informable": {"food": [*FOODS, "persian"]}}))
    return tmp_path
