"""A network with one hidden layer, in NumPy.

One layer does as well here as boosted trees and scores many times faster. An average of such
networks is again one of them, and its output splits exactly among its inputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from mirlink.arrays import Array, Floats, sigmoid
from mirlink.models.threads import side_by_side

BATCH = 512
LEARNING_RATE = 4e-3
_SCORING_BATCH = 1024  # the hidden layer of a batch stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Network:
    """relu(x hidden + hidden_bias) output + x direct + bias."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    direct: Floats
    bias: Floats

    @classmethod
    def linear(cls, direct: Floats) -> "Network":
        """A network whose hidden layer adds nothing."""
        n_in, n_out = direct.shape
        hidden, hidden_bias, output, bias = (
            np.zeros(shape, np.float32) for shape in ((n_in, 1), 1, (1, n_out), n_out)
        )
        return cls(hidden, hidden_bias, output, direct, bias)

    def arrays(self) -> dict[str, Floats]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def __call__(self, x: Floats) -> Floats:
        # relu(z + b) = max(z, -b) + b, which saves a pass over the hidden layer.
        logits: Floats = x @ self.direct + (self.bias + self.hidden_bias @ self.output)
        floor = -self.hidden_bias
        for start in range(0, len(x), _SCORING_BATCH):
            z = x[start : start + _SCORING_BATCH] @ self.hidden
            logits[start : start + _SCORING_BATCH] += np.maximum(z, floor, out=z) @ self.output
        return logits

    def slopes(self, x: Floats, baseline: Floats) -> Floats:
        """The first output's mean gradient on the way from the baseline to x."""
        start, end = (
            point.astype(float) @ self.hidden + self.hidden_bias for point in (baseline, x)
        )
        span = np.abs(start) + np.abs(end)
        active_share = (np.maximum(start, 0) + np.maximum(end, 0)) / np.where(span > 0, span, 1)
        slopes: Floats = self.direct[:, 0] + self.hidden @ (active_share * self.output[:, 0])
        return slopes

    def gradients(
        self, x: Floats, labels: Floats, weights: Floats, offsets: Floats
    ) -> list[Floats]:
        """Of the mean weighted cross-entropy of sigmoid(network + offsets), by field."""
        active = np.maximum(x @ self.hidden + self.hidden_bias, 0)
        logits = active @ self.output + x @ self.direct + self.bias + offsets
        error = (sigmoid(logits) - labels) * weights / len(x)
        back = np.dot(error, self.output.T) * (active > 0)
        return [x.T @ back, back.sum(axis=0), active.T @ error, x.T @ error, error.sum(axis=0)]


def blend(networks: Sequence[Network], shares: Sequence[float]) -> Network:
    """The network whose output is the weighted sum of the others'."""
    pairs = list(zip(networks, shares, strict=True))
    return Network(
        np.hstack([network.hidden for network in networks]),
        np.hstack([network.hidden_bias for network in networks]),
        np.vstack([share * network.output for network, share in pairs]),
        np.sum([share * network.direct for network, share in pairs], axis=0),
        np.sum([share * network.bias for network, share in pairs], axis=0),
    )


@dataclass(frozen=True, eq=False)
class Examples:
    """Training rows. `labels`, `weights` and `offsets` have a column for each output."""

    x: Floats
    labels: Floats
    weights: Floats
    offsets: Floats
    """Log-odds that the way of sampling adds, which the network must not learn."""

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        """Empties `parts` as it goes, so that the rows are held only once."""
        small = [
            np.concatenate([getattr(one, name) for one in parts])
            for name in ("labels", "weights", "offsets")
        ]
        end = len(small[0])
        x = np.empty((end, parts[0].x.shape[1]), np.float32)
        while parts:
            own = parts.pop().x
            x[end - len(own) : end], end = own, end - len(own)
        return cls(x, *small)

    def take(self, rows: Array) -> "Examples":
        return Examples(self.x[rows], self.labels[rows], self.weights[rows], self.offsets[rows])


def train(
    examples: Examples,
    start: Floats,
    *,
    width: int,
    members: int,
    steps: int,
    decay: float,
    rng: np.random.Generator,
) -> Network:
    """The mean of `members` networks, fitted by AdamW from the linear weights `start`.

    The examples are standardised in place.
    """
    x, mean = examples.x, examples.x.mean(axis=0, dtype=float).astype(np.float32)
    x -= mean
    judged = examples.weights.sum(axis=0)
    rate = ((examples.labels * examples.weights).sum(axis=0) + 0.5) / (judged + 1)
    bias = np.log(rate / (1 - rate)) - examples.offsets.mean(axis=0)
    scaled = replace(examples, offsets=examples.offsets + bias + x @ start)
    spread = np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
    # A feature that never varies here must have no say when it does vary.
    scale = np.where(spread > 1e-4, 1 / (spread + 0.01), 0).astype(np.float32)
    x *= scale
    steps = min(steps, 20 + 20 * len(x) // BATCH)  # small data is soon learned by heart
    fitted = blend(
        side_by_side(lambda own: _descend(scaled, width, steps, decay, own), rng.spawn(members)),
        [1 / members] * members,
    )
    hidden, direct = scale[:, None] * fitted.hidden, scale[:, None] * fitted.direct + start
    return Network(
        hidden,
        fitted.hidden_bias - mean @ hidden,
        fitted.output,
        direct,
        fitted.bias + bias - mean @ direct,
    )


def _descend(
    examples: Examples, width: int, steps: int, decay: float, rng: np.random.Generator
) -> Network:
    n_in, n_out = examples.x.shape[1], examples.labels.shape[1]
    shapes = [(n_in, width), (width,), (width, n_out), (n_in, n_out), (n_out,)]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    # All weights are views of one vector, so that a step is a few operations.
    weights, momentum, energy = np.zeros((3, ends[-1]), np.float32)
    network = Network(
        *(
            part.reshape(shape)
            for part, shape in zip(np.split(weights, ends[:-1]), shapes, strict=True)
        )
    )
    network.hidden[:] = rng.standard_normal((n_in, width)) / n_in**0.5
    network.output[:] = rng.standard_normal((width, n_out)) * 0.3 / width**0.5
    for step in range(1, steps + 1):
        batch = examples.take(rng.integers(len(examples.x), size=BATCH))
        parts = network.gradients(batch.x, batch.labels, batch.weights, batch.offsets)
        gradient = np.concatenate([part.ravel() for part in parts])
        momentum += 0.1 * (gradient - momentum)
        energy += 0.01 * (gradient * gradient + 1e-16 - energy)
        rate = LEARNING_RATE * (1 - step / steps)
        weights -= rate * (decay * weights + momentum / np.sqrt(energy / (1 - 0.99**step)))
        if step % 200 == 0:  # what decays without end would turn denormal, and slow
            for values in (weights, momentum):
                values[np.abs(values) < 1e-12] = 0
    return network
