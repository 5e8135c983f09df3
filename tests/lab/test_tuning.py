"""An adapter is learned in one library and run in another."""

import json

import numpy as np
import onnxruntime
import optax
import pytest
from safetensors.numpy import save_file

from newsdial.lab.tuning import reader_tuning
from newsdial.lab.tuning.lora import Case, FrozenModel
from newsdial.onnx_export import export
from newsdial.slu.grammar.phrasings import read_phrasings
from newsdial.slu.transformer_tagger import tuned_phrasings

WIDTH = 32


def untrained(folder, kind):
    random, layer = np.random.default_rng(0), "encoder.layer.0"
    weights = {f"embeddings.{x}_embeddings.weight": random.normal(0, 1, (16, WIDTH)) for x in ("word", "position")}
    weights["embeddings.token_type_embeddings.weight"] = random.normal(0, 0.1, (2, WIDTH))
    attention = [f"attention.self.{x}" for x in ("query", "key", "value")]
    for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"{layer}.{name}.weight"] = random.normal(0, 0.1, (WIDTH, WIDTH))
        weights[f"{layer}.{name}.bias"] = random.normal(0, 0.1, WIDTH)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    save_file({name: weight.astype(np.float32) for name, weight in weights.items()}, folder / "model.safetensors")
    config = {"model_type": kind, "hidden_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config | {"layer_norm_eps": 1e-5}))


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_the_exported_model_does_what_the_adapter_learned(tmp_path, kind):
    """Every token must tell whether the first is odd, which takes both positions and attention."""
    untrained(tmp_path, kind)
    random = np.random.default_rng(1)
    texts = [random.integers(0, 8, random.integers(2, 9)).tolist() for _ in range(20_050)]
    cases = [Case(text, np.full((len(text), 2), (text[0] % 2, 1), np.float32)) for text in texts[50:]]

    def loss(scores, labels, mask):
        return (optax.sigmoid_binary_cross_entropy(scores[..., 0], labels[..., 0]) * labels[..., 1]).mean()

    np.savez(tmp_path / "a.npz", **FrozenModel(tmp_path).tuned(np.zeros((WIDTH, 1), np.float32), cases, loss, 8, 1e-2))
    export(tmp_path, tmp_path / "a.npz")
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    for ids in (np.array([text]) for text in texts[:50]):
        (scores,) = session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids)})
        assert ((scores > 0) == ids[0, 0] % 2).all()


def test_every_answer_to_tune_on_is_quoted_from_its_sentence():
    answers = [
        (span.lower(), next(report[number] for report in event.reports if number in report).lower())
        for event in reader_tuning.events()
        for question in event.questions
        for number, span in question.answers
    ]
    assert len(answers) > 1000 and all(span in sentence for span, sentence in answers)


def test_the_tagger_was_tuned_on_nearly_all_the_shipped_phrasings():
    tuned, lines = tuned_phrasings(), read_phrasings(None).lines
    assert sum(line.text not in tuned for line in lines) < len(lines) / 20, "tune the tagger again"
