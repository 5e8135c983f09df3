"""Low-rank adaptation (LoRA; Hu and others, 2021) of a BERT or RoBERTa model.

Each linear layer's weight W stays as it was, and  W + down up  is used in its place. Only the two thin matrices and
the head are learned, so an adapter is a fiftieth of the model's size.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray
from tqdm import tqdm

from newsdial.onnx_export import first_position, read_pretrained

Tensors = dict[str, Any]
Loss = Callable[[jax.Array, jax.Array, jax.Array], jax.Array]  # from a batch's scores, labels and mask of its tokens

_BATCH = 768  # tokens
_WARM_UP, _DECAY, _DROPOUT = 0.06, 0.05, 0.1


class Case(NamedTuple):
    tokens: list[int]
    labels: NDArray[np.float32]  # [token, whatever the loss needs]


class FrozenModel:
    """From a folder as the hub has it."""

    def __init__(self, folder: Path) -> None:
        self.config, self.weights = read_pretrained(folder)

    def tuned(self, head: NDArray[np.float32], cases: Sequence[Case], loss: Loss, rank: int, rate: float) -> Tensors:
        """The adapter after one pass over the cases. `head` is [hidden, score], as it starts."""
        random, batches = np.random.default_rng(0), list(_batches(cases))
        adapter = {"head.weight": head.T, "head.bias": np.zeros(head.shape[1], np.float32)}
        for name, weight in self.weights.items():
            if name.startswith("encoder.") and weight.ndim == 2:
                layer, (outputs, inputs) = name.removesuffix(".weight"), weight.shape
                adapter[f"{layer}.down"] = random.normal(0, inputs**-0.5, (inputs, rank)).astype(np.float32)
                adapter[f"{layer}.up"] = np.zeros((rank, outputs), np.float32)
        schedule = optax.linear_onecycle_schedule(len(batches), rate, _WARM_UP, 0.98)
        optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=_DECAY))

        @jax.jit
        def step(adapter: Tensors, state: Any, frozen: Tensors, batch: Any, seed: jax.Array) -> Any:
            tokens, labels, mask = batch
            value, gradient = jax.value_and_grad(
                lambda adapter: loss(_Forward(self.config, frozen | adapter, mask, seed).scores(tokens), labels, mask)
            )(adapter)
            updates, state = optimiser.update(gradient, state, adapter)
            return optax.apply_updates(adapter, updates), state, value

        state, progress = optimiser.init(adapter), tqdm(random.permutation(len(batches)), mininterval=20)
        frozen = {name: _frozen(name, weight) for name, weight in self.weights.items()}
        recent = 0.0
        for number in progress:
            adapter, state, value = step(adapter, state, frozen, batches[number], jax.random.key(number))
            recent += (float(value) - recent) / 50
            progress.set_postfix(loss=recent, refresh=False)
        return {name: np.asarray(tensor, np.float16) for name, tensor in adapter.items()}


def _frozen(name: str, weight: NDArray[Any]) -> Any:
    if name.startswith("encoder.") and weight.ndim == 2:
        return jnp.asarray(weight.T, jnp.bfloat16), jnp.asarray(weight, jnp.bfloat16)
    return jnp.asarray(weight)


@jax.custom_vjp
def _times(values: jax.Array, weight: jax.Array, transposed: jax.Array) -> jax.Array:
    """In half precision both ways, which is twice as quick. The weight is frozen, so it has no gradient."""
    return jnp.matmul(values.astype(jnp.bfloat16), weight, preferred_element_type=jnp.float32)


_times.defvjp(
    lambda values, weight, transposed: (_times(values, weight, transposed), (transposed, weight)),
    lambda weights, gradient: (_times(gradient, *weights), None, None),
)


def _batches(cases: Sequence[Case]) -> Iterator[tuple[NDArray[Any], ...]]:
    """Short cases share a row, so that all batches have one shape. A token sees only those of its own case."""
    width = max(len(case.tokens) for case in cases)
    rows: list[list[Case]] = []
    room: list[int] = []
    for case in (cases[number] for number in np.random.default_rng(0).permutation(len(cases)).tolist()):
        at = next((at for at in range(max(len(rows) - 30, 0), len(rows)) if room[at] >= len(case.tokens)), len(rows))
        if at == len(rows):
            rows.append([])
            room.append(width)
        rows[at].append(case)
        room[at] -= len(case.tokens)
    height = _BATCH // width
    for start in range(0, len(rows) - height + 1, height):
        tokens, owners = np.zeros((2, height, width), np.int32)
        labels = np.zeros((height, width, cases[0].labels.shape[1]), np.float32)
        for at, row in enumerate(rows[start : start + height]):
            used = width - room[start + at]
            tokens[at, :used] = [token for case in row for token in case.tokens]
            owners[at, :used] = [number for number, case in enumerate(row, 1) for _ in case.tokens]
            labels[at, :used] = np.concatenate([case.labels for case in row])
        yield tokens, labels, owners[:, :, None] == owners[:, None, :]


class _Forward:
    """The model that onnx_export.py builds, in a form that can be differentiated."""

    def __init__(self, config: Tensors, weights: Tensors, mask: jax.Array, seed: jax.Array) -> None:
        self._config, self._weights, self._mask = config, weights, mask
        self._seeds = iter(jax.random.split(seed, 2))

    def scores(self, tokens: jax.Array) -> jax.Array:
        words, types, positions = (
            self._weights[f"embeddings.{x}_embeddings.weight"] for x in ("word", "token_type", "position")
        )
        places = jnp.tril(self._mask, -1).sum(axis=-1) + first_position(self._config)
        hidden = self._dropped(self._normalised(words[tokens] + types[0] + positions[places], "embeddings"))
        for layer in range(self._config["num_hidden_layers"]):
            hidden = self._layer(hidden, f"encoder.layer.{layer}")
        return jnp.asarray(self._dropped(hidden) @ self._weights["head.weight"].T + self._weights["head.bias"])

    def _layer(self, hidden: jax.Array, name: str) -> jax.Array:
        by_head = (*hidden.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(hidden, f"{name}.attention.self.{part}").reshape(by_head) for part in ("query", "key", "value")
        )
        attended = jax.nn.dot_product_attention(query, key, value, mask=self._mask[:, None]).reshape(hidden.shape)
        hidden = self._normalised(
            hidden + self._linear(attended, f"{name}.attention.output.dense"), f"{name}.attention.output"
        )
        widened = jax.nn.gelu(self._linear(hidden, f"{name}.intermediate.dense"))
        return self._normalised(hidden + self._linear(widened, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, values: jax.Array, name: str) -> jax.Array:
        weight, bias, down, up = (self._weights[f"{name}.{part}"] for part in ("weight", "bias", "down", "up"))
        rows = values.reshape(-1, values.shape[-1])
        return jnp.asarray(_times(rows, *weight) + rows @ down @ up + bias).reshape(*values.shape[:2], -1)

    def _normalised(self, values: jax.Array, name: str) -> jax.Array:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return jnp.asarray(jax.nn.standardize(values, epsilon=self._config["layer_norm_eps"]) * scale + bias)

    def _dropped(self, values: jax.Array) -> jax.Array:
        return values * jax.random.bernoulli(next(self._seeds), 1 - _DROPOUT, values.shape) / (1 - _DROPOUT)
