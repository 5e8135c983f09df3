"""How well each expert knows the frame of a part, and their best exponents, on dialogues not yet trained on."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.conversation.dialogues import before, labelled_turns, parts_of, unlabelled
from newsdial.slu.act_classifier import delexicalise
from newsdial.slu.hvs.chart import Chart
from newsdial.slu.lexical_classes import LexicalClasses, class_names
from newsdial.slu.model_io import SluModels, load
from newsdial.slu.parser import FLOOR
from newsdial.slu.transformer_tagger import load_transformer_tagger
from newsdial.text import words

_EXPERTS = ("HVS model", "Act classifier", "Transformer tagger")


def opinions(folder: Path, models: SluModels) -> Iterator[tuple[NDArray[np.float64], int]]:
    """For each part, every expert's log probability of every frame, and the frame of its label."""
    classifier, records = models.classifier, list(labelled_turns(folder))
    values = LexicalClasses(class_names(None), classifier.index)
    with before(folder, records[0]) as conversation:
        values.learn(conversation.news.edition.names)
    chart = Chart(models.hvs, values.spans)
    transformer = load_transformer_tagger()
    assert transformer, "run newsdial setup"
    for record in records:
        moment, end = tuple(record["moment"]), 0
        scores = transformer.scores(words(unlabelled(record["turn"])), moment)
        for frame, text in parts_of(record["turn"]):
            said = words(unlabelled(text))
            end += len(said)
            by_words = classifier.classify(said, delexicalise(said, values.names), moment).frames
            experts = (chart.frames(said), by_words, transformer.frames(scores[end - len(said) : end])[0])
            table = np.array([[expert.get(each, 0) for each in classifier.frames] for expert in experts])
            yield np.log(table / table.sum(axis=1, keepdims=True) + FLOOR), classifier.frames.index(frame)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    models = load(None, print)
    found = [opinion for folder in parser.parse_args().folders for opinion in opinions(folder, models)]
    tables, wanted = np.array([table for table, _ in found]), np.array([frame for _, frame in found])

    def loss(weights: NDArray[np.float64]) -> float:
        return float(-log_softmax(weights @ tables, axis=1)[np.arange(len(wanted)), wanted].mean())

    best = minimize(loss, np.full(len(_EXPERTS), 0.4)).x
    print(f"| {len(wanted)} parts | Frame right | Best exponent |\n|---|---|---|")
    for number, name in enumerate(_EXPERTS):
        print(f"| {name} | {np.mean(tables[:, number].argmax(axis=1) == wanted):.1%} | {best[number]:.2f} |")
    print(f"| Their product | {np.mean((best @ tables).argmax(axis=1) == wanted):.1%} | |")


if __name__ == "__main__":
    main()
