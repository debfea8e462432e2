"""Layers that several networks share. Graphs are small and nearly dense, so they are matrices."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor, nn


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    """As `F.dropout`, whose Bernoulli draws are several times slower on a CPU."""
    if not training or rate == 0:
        return x
    # Each 64-bit draw gives four 16-bit ones.
    bits = torch.empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: x.numel()].view(x.shape)
    return x * (draws >= min(round(rate * 2**16), 2**16 - 1) - 2**15).to(x.dtype).div_(1 - rate)


def normalised(graph: Tensor, least_degree: float = 1e-6) -> Tensor:
    """D^-1/2 S D^-1/2, with D the row sums."""
    scale = graph.sum(-1).clamp_min(least_degree).rsqrt()
    return graph * scale.unsqueeze(-1) * scale.unsqueeze(-2)


def gcn_graph(graph: Tensor) -> Tensor:
    """A graph as a GCN takes it: a 1 on each empty diagonal entry, then normalised."""
    return normalised(graph + torch.diag((graph.diagonal() == 0).to(graph.dtype)))


def blocks(mirnas: Tensor | None, links: Tensor, diseases: Tensor | None) -> Tensor:
    """[[mirnas, links], [links^T, diseases]], with zeros for a block that is None."""
    n_rows, n_columns = links.shape
    top = links.new_zeros(n_rows, n_rows) if mirnas is None else mirnas
    bottom = links.new_zeros(n_columns, n_columns) if diseases is None else diseases
    return torch.cat([torch.cat([top, links], 1), torch.cat([links.T, bottom], 1)])


def nearest_neighbours(similarity: Tensor, count: int) -> Tensor:
    """A symmetric 0/1 graph of each node's most similar others, with self loops."""
    others = similarity.clone().fill_diagonal_(0)
    values, nearest = others.topk(min(count, len(others)))
    graph = torch.zeros_like(others).scatter_(1, nearest, (values > 0).float())
    return torch.maximum(graph, graph.T).fill_diagonal_(1)


def glorot(n_in: int, n_out: int, bias: bool = True, gain: float = 1) -> nn.Linear:
    layer = nn.Linear(n_in, n_out, bias)
    nn.init.xavier_uniform_(layer.weight, gain)
    if bias:
        nn.init.zeros_(layer.bias)
    return layer


class Gcn(nn.Module):
    """Layers of relu(P X W + b), for a normalised graph P. Gives every layer's output."""

    def __init__(self, *widths: int) -> None:
        super().__init__()
        self.weights = nn.ParameterList(
            glorot(a, b, bias=False).weight for a, b in pairwise(widths)
        )
        self.biases = nn.ParameterList(torch.zeros(width) for width in widths[1:])

    def forward(self, graph: Tensor, x: Tensor) -> list[Tensor]:
        outputs = []
        for weight, bias in zip(self.weights, self.biases, strict=True):
            if x.shape[1] > len(weight):  # spread the narrower of input and output
                x = torch.addmm(bias, graph, F.linear(x, weight)).relu_()
            else:
                x = F.linear(graph @ x, weight, bias).relu_()
            outputs.append(x)
        return outputs


class Gate(nn.Module):
    """Channel attention: a factor for each channel, as a function of all the channels' means."""

    def __init__(self, n_channels: int, expansion: int) -> None:
        super().__init__()
        hidden = n_channels * expansion
        self.attention = nn.Sequential(
            nn.Linear(n_channels, hidden), nn.ReLU(), nn.Linear(hidden, n_channels), nn.Sigmoid()
        )

    def forward(self, channels: Tensor) -> Tensor:
        # The papers put a relu after the scaling. It changes nothing: the channels come from one.
        factors: Tensor = self.attention(channels.mean(dim=(1, 2)))
        return factors


class Merge(nn.Module):
    """A 1 x 1 convolution over the first axis: one weight for each channel, and a bias."""

    def __init__(self, n_channels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.full((n_channels,), 1 / n_channels))
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, channels: Tensor, factors: Tensor | float = 1) -> Tensor:
        merged = (self.weight * factors) @ channels.flatten(1)
        return merged.view(channels.shape[1:]) + self.bias


class ViewEncoder(nn.Module):
    """Two GCN layers for each view, channel attention over their outputs, and a merge."""

    def __init__(self, n_views: int, width: int, gated: bool = True) -> None:
        super().__init__()
        self.towers = nn.ModuleList(Gcn(width, width, width) for _ in range(n_views))
        self.gate = Gate(2 * n_views, 5) if gated else None
        self.merge = Merge(2 * n_views)

    def forward(self, graphs: Sequence[Tensor], x: Tensor) -> Tensor:
        towers = zip(self.towers, graphs, strict=True)
        channels = torch.stack([h for tower, graph in towers for h in tower(graph, x)])
        merged: Tensor = self.merge(channels, self.gate(channels) if self.gate else 1)
        return merged


class LayerAttention(nn.Module):
    """Self-attention among one node's outputs of each layer, merged into one vector."""

    def __init__(self, n_layers: int, width: int, over_queries: bool = False) -> None:
        super().__init__()
        self.project, self.merge = nn.Linear(width, 3 * width), Merge(n_layers)
        self.axis = 1 if over_queries else 2

    def forward(self, layers: Iterable[Tensor]) -> Tensor:
        query, key, value = self.project(torch.stack(list(layers), 1)).chunk(3, -1)
        weights = (query @ key.mT / query.shape[-1] ** 0.5).softmax(self.axis)
        merged: Tensor = self.merge((weights @ value).transpose(0, 1))
        return merged
