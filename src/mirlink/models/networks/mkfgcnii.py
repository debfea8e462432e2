"""MKFGCNII's network, after the authors' released code."""

import math
from typing import Any

import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor, nn

from mirlink.data.dataset import Dataset
from mirlink.models.mkfgcnii import MkfgcniiSettings
from mirlink.models.networks import layers, training
from mirlink.models.networks.layers import dropout


class DenseGat(nn.Module):
    """Graph attention (Velickovic et al. 2018), with the heads side by side."""

    def __init__(self, n_in: int, heads: int, width: int, rate: float) -> None:
        super().__init__()
        self.heads, self.rate = heads, rate
        self.project = layers.glorot(n_in, heads * width, bias=False)
        self.attention = nn.Parameter(torch.randn(heads, width, 2) * (2 / (2 * width + 1)) ** 0.5)

    def forward(self, barrier: Tensor | None, x: Tensor) -> Tensor:
        """`barrier` is 0 on edges and minus infinity elsewhere. Without it, no node attends."""
        projected = self.project(dropout(x, self.rate, self.training))
        if barrier is None:
            return F.elu(projected)
        z = projected.view(len(x), self.heads, -1).transpose(0, 1)
        own, other = (z @ self.attention).unbind(-1)
        logits = F.leaky_relu_((own[:, :, None] + barrier).add_(other[:, None, :]), 0.01)
        weights = dropout(logits.softmax(-1), self.rate, self.training)
        return F.elu(weights @ z).transpose(0, 1).flatten(1)


class Encoder(nn.Module):
    def __init__(self, n_nodes: int, settings: MkfgcniiSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        head_width = max(1, width // settings.heads)
        self.attention = nn.ModuleList(
            [
                DenseGat(n_nodes, settings.heads, head_width, settings.dropout),
                DenseGat(settings.heads * head_width, 1, width, settings.dropout),
            ]
        )
        self.convolutions = nn.ModuleList(
            nn.Linear(2 * width, width, bias=False) for _ in range(settings.layers)
        )
        self.dense = nn.Linear(width, settings.output_width)

    def forward(self, graph: Tensor, barrier: Tensor, x: Tensor) -> list[Tensor]:
        """The outputs of the GAT, of each GCNII layer and of the dense layer, up to scale."""
        without = self.settings.without
        for layer in self.attention:
            x = layer(None if without == "gat" else barrier, x)
        h = first = x.relu()
        outputs, rate = [h], self.settings.dropout
        for depth, convolution in enumerate(self.convolutions, 1):
            if without == "gcnii":
                outputs.append(h)
                continue
            beta = math.log(self.settings.lambda_ / depth + 1)
            h = gcnii_step(
                graph,
                dropout(h, rate, self.training),
                first,
                convolution,
                self.settings.alpha,
                beta,
            )
            # On an unnormalised graph, values would overflow. The step is homogeneous in h and
            # first, and the kernels ignore scale, so shrink both.
            if not self.settings.normalise:
                shrink = 1 / h.detach().max().clamp_min(1)
                h, first = h * shrink, first * shrink
            outputs.append(h)
        outputs.append(self.dense(dropout(h, rate, self.training)))
        return outputs[-1:] * len(outputs) if without == "layer_kernels" else outputs


def gcnii_step(
    graph: Tensor, h: Tensor, first: Tensor, weight: nn.Module, alpha: float, beta: float
) -> Tensor:
    spread = graph @ h
    mixed: Tensor = torch.lerp(
        torch.lerp(spread, first, alpha), weight(torch.cat([spread, first], 1)), beta
    )
    return (mixed + h).relu_()


def unit_range(h: Tensor) -> Tensor:
    """Scale each row to [0, 1]."""
    low, high = h.min(1, keepdim=True).values, h.max(1, keepdim=True).values
    return (h - low) * (high - low).clamp_min(1e-12).reciprocal()


def gaussian_kernel(h: Tensor, gamma: float) -> Tensor:
    """exp(-gamma |a - b|^2 / mean |row|^2) of the rows."""
    scale = (gamma * len(h) / h.square().sum().clamp_min(1e-12)).sqrt()
    rows = (h - h.detach().mean(0)) * scale  # centred, so that rounding spares the distances
    squares = rows.square().sum(1).float()
    return (2 * rows @ rows.T - squares).sub_(squares[:, None]).exp_()


def fused_kernel(
    similarity: Tensor, embeddings: list[Tensor], settings: MkfgcniiSettings
) -> Tensor:
    """The weighted sum of a similarity and each embedding's kernel, with a unit diagonal."""
    weights = [8 / (16 + place**settings.theta) for place in range(1, len(embeddings) + 2)]
    total = similarity * (0 if settings.without == "similarity_kernel" else weights[0])
    for index, (h, weight) in enumerate(zip(embeddings, weights[1:], strict=True)):
        total.add_(
            gaussian_kernel(h, settings.gamma if index else settings.gat_gamma), alpha=weight
        )
    scale = total.diagonal().rsqrt()
    fused: Tensor = total * scale[:, None] * scale
    return fused


def identity(kernel: Tensor) -> Tensor:
    return torch.eye(len(kernel), dtype=kernel.dtype)


def laplacian(kernel: Tensor) -> Tensor:
    return identity(kernel) - layers.normalised(kernel)


class DualLaplacianRls:
    """F = (K_m W_m + (K_d W_d)^T) / 2, with each W solved in turn."""

    def __init__(self, known: Tensor, settings: MkfgcniiSettings) -> None:
        self.known, self.phis = known, (settings.phi_mirna, settings.phi_disease)
        self.penalty = identity if settings.without == "laplacian" else laplacian
        self.weights = [
            torch.randn(shape, dtype=torch.float64) for shape in (known.shape, known.T.shape)
        ]

    def predict(self, kernels: list[Tensor]) -> Tensor:
        by_mirna, by_disease = (
            k @ w.to(k.dtype) for k, w in zip(kernels, self.weights, strict=True)
        )
        return (by_mirna + by_disease.T) / 2

    def loss(self, kernels: list[Tensor]) -> Tensor:
        loss = (self.known - self.predict(kernels)).square().sum()
        for kernel, weights, phi in zip(kernels, self.weights, self.phis, strict=True):
            w = weights.to(kernel.dtype)
            loss = loss + phi * (self.penalty(kernel) * (w @ w.T)).sum()
        return loss

    def solve(self, kernels: list[Tensor]) -> None:
        """W = (K K + phi L)^-1 K (2 Y - the other side's part), in float64."""
        kernels = [kernel.detach().double() for kernel in kernels]
        for side, known in enumerate((self.known, self.known.T)):
            kernel, other = kernels[side], kernels[1 - side] @ self.weights[1 - side]
            system = torch.addmm(self.penalty(kernel), kernel, kernel, beta=self.phis[side])
            self.weights[side] = torch.linalg.solve(system, kernel @ (2 * known - other.T))


def _similarities(train: Dataset, settings: MkfgcniiSettings) -> list[Tensor]:
    if settings.similarity == "integrated":
        return list(training.integrated(train))
    # Rebuilt from training pairs, MISIM adds little to GIP; related sequences and diseases do.
    related = ("mirna_sequence", "mirna_family", "mirna_seed", "mirna_cluster")
    sides = [
        torch.stack(training.views(train, related)).mean(0),
        *training.views(train, ["disease_semantic"]),
    ]
    gips = training.views(train, ("mirna_gip", "disease_gip"))
    # Where no name is recognised, GIP is all that there is.
    shares = [
        share * (side.count_nonzero().item() > len(side))
        for share, side in zip(
            (settings.sequence_share, settings.semantic_share), sides, strict=True
        )
    ]
    return [
        torch.lerp(gip**settings.gip_bandwidth, side, share)
        for gip, side, share in zip(gips, sides, shares, strict=True)
    ]


def fit_and_score(train: Dataset, settings: MkfgcniiSettings) -> Tensor:
    known, similarities = training.tensor(train.known), _similarities(train, settings)
    graph = layers.blocks(similarities[0], known, similarities[1])
    barrier = (graph + torch.eye(len(graph)) > 0).float().log()
    graph = layers.normalised(graph) if settings.normalise else graph
    features = layers.blocks(None, known, None)
    encoder, regression = Encoder(len(graph), settings), DualLaplacianRls(known, settings)

    def kernels(*inputs: Tensor) -> list[Tensor]:
        if settings.without == "encoder":
            embeddings = [torch.ones(len(graph), 1)] * (settings.layers + 2)
        else:
            embeddings = encoder(*inputs)
        outputs = [unit_range(h).split_with_sizes(train.shape) for h in embeddings]
        return [
            fused_kernel(similarities[side], [h[side] for h in outputs], settings)
            for side in range(2)
        ]

    groups: list[dict[str, Any]] = [
        {"params": encoder.convolutions.parameters(), "weight_decay": settings.convolution_decay},
        {"params": [*encoder.attention.parameters(), *encoder.dense.parameters()]},
    ]
    optimiser = torch.optim.Adam(
        groups,
        settings.learning_rate,
        weight_decay=settings.dense_decay,
        fused=True,
    )
    rounded = [one.to(training.product_type(settings)) for one in (graph, barrier, features)]
    for _ in range(settings.epochs):
        with training.fast_products(settings):
            current = kernels(*rounded)
        if settings.without != "encoder":
            training.step(optimiser, regression.loss(current))
        regression.solve(current)
    encoder.eval()
    with torch.no_grad():
        current = kernels(graph, barrier, features)
        regression.solve(current)  # the weights must fit the kernels without dropout
        return regression.predict([kernel.double() for kernel in current])
