"""Makes a quantised ONNX graph from a BERT or RoBERTa model and an adapter, so that running it needs no torch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_STEPS = 63  # seven bits, since eight can overflow on processors without VNNI
_INPUTS = ("input_ids", "attention_mask")


def export(folder: Path, adapter: Path) -> None:
    """Replaces model.safetensors by model.onnx. It takes one text, and gives the head's scores for each token."""
    config, weights = read_pretrained(folder)
    with np.load(adapter) as saved:
        for layer in (name.removesuffix(".down") for name in saved if name.endswith(".down")):
            change = saved[f"{layer}.down"].astype(np.float32) @ saved[f"{layer}.up"]
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + change.T
        weights |= {name: saved[name].astype(np.float32) for name in ("head.weight", "head.bias")}
    graph = _Graph(weights, config)
    hidden = graph.embeddings("embeddings")
    for number in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{number}")
    scores = graph.linear(hidden, "head")
    # Weights in a file of their own are mapped, so the rows of words that never come up take no memory.
    onnx.save(graph.model(scores), folder / "model.onnx", save_as_external_data=True, location="model.weights")
    (folder / "model.safetensors").unlink()


def read_pretrained(folder: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The configuration and the weights, from a folder as the hub has it."""
    weights = load_file(folder / "model.safetensors")
    return json.loads((folder / "config.json").read_bytes()), {k.removeprefix("roberta."): weights[k] for k in weights}


def first_position(config: Mapping[str, Any]) -> int:
    return 2 if config["model_type"] == "roberta" else 0


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self._nodes.append(helper.make_node(operator, names, [name := f"n{len(self._nodes)}"], **attributes))
        return name

    def embeddings(self, name: str) -> str:
        words, types, positions = (
            self._weights[f"{name}.{x}_embeddings.weight"] for x in ("word", "token_type", "position")
        )
        place = self.node("CumSum", "attention_mask", np.array(1), exclusive=1)
        parts = (
            self.node("Cast", self.node("Gather", words.astype(np.float16), "input_ids"), to=TensorProto.FLOAT),
            types[0],
            self.node("Gather", positions[first_position(self._config) :], place),
        )
        return self._normalised(self.node("Sum", *parts), name)

    def layer(self, hidden: str, name: str) -> str:
        heads = self._config["num_attention_heads"]

        def by_head(part: str, order: list[int]) -> str:
            split = self.node(
                "Reshape", self.linear(hidden, f"{name}.attention.self.{part}"), np.array([0, 0, heads, -1])
            )
            return self.node("Transpose", split, perm=order)

        scale = np.array((self._config["hidden_size"] / heads) ** -0.5, np.float32)
        scores = self.node(
            "Mul", self.node("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1])), scale
        )
        attended = self.node("MatMul", self.node("Softmax", scores), by_head("value", [0, 2, 1, 3]))
        attended = self.node("Reshape", self.node("Transpose", attended, perm=[0, 2, 1, 3]), np.array([0, 0, -1]))
        hidden = self._residual(hidden, attended, f"{name}.attention.output")
        widened = self.node("Gelu", self.linear(hidden, f"{name}.intermediate.dense"))
        return self._residual(hidden, widened, f"{name}.output")

    def linear(self, values: str, name: str) -> str:
        weight = self._weights[f"{name}.weight"].T
        step = np.abs(weight).max(axis=0) / _STEPS
        steps, bias = np.round(weight / step).astype(np.int8), self._weights[f"{name}.bias"]
        return self.node("DynamicQuantizeMatMul", values, steps, step, "", bias, domain="com.microsoft")

    def model(self, output: str) -> onnx.ModelProto:
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in _INPUTS]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def _residual(self, hidden: str, values: str, name: str) -> str:
        return self._normalised(self.node("Add", hidden, self.linear(values, f"{name}.dense")), name)

    def _normalised(self, values: str, name: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.node("LayerNormalization", values, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, name := f"c{len(self._constants)}"))
        return name
