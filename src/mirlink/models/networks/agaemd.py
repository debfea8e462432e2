"""AGAEMD's network. Its graph is sparse, so attention runs over a list of edges."""

import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor, nn

from mirlink.data.dataset import Dataset
from mirlink.measures import best_match
from mirlink.models.networks import layers, training
from mirlink.models.networks.layers import dropout
from mirlink.models.rivals import AgaemdSettings
from mirlink.similarity.views import view


class Edges:
    """A bipartite graph: each link once, and both its directions ordered by receiving node."""

    def __init__(self, links: Tensor) -> None:
        self.n_nodes = sum(links.shape)
        self.mirna, disease = links.nonzero().T
        self.disease = disease + len(links)
        self.receiver, order = torch.cat([self.mirna, self.disease]).sort(stable=True)
        self.sender = torch.cat([self.disease, self.mirna])[order]
        self.link = order % max(1, len(self.mirna))
        self.starts = torch.searchsorted(self.receiver, torch.arange(self.n_nodes))


class SparseGat(nn.Module):
    """GATv2 with one projection, so that a link has one logit for both its directions."""

    def __init__(self, n_in: int, settings: AgaemdSettings) -> None:
        super().__init__()
        self.heads, self.rate = settings.heads, settings.dropout
        self.project = layers.glorot(n_in, settings.heads * settings.width)
        self.attention = nn.Parameter(
            nn.init.xavier_uniform_(torch.empty(settings.heads, settings.width))
        )

    def forward(self, edges: Edges, x: Tensor) -> Tensor:
        projected = self.project(dropout(x, self.rate, self.training)).chunk(self.heads, 1)
        heads = [
            self._head(edges, z.contiguous(), a)
            for z, a in zip(projected, self.attention, strict=True)
        ]
        return torch.stack(heads).mean(0)

    def _head(self, edges: Edges, z: Tensor, attention: Tensor) -> Tensor:
        ends = z.index_select(0, edges.mirna).add_(z.index_select(0, edges.disease))
        logits = (F.leaky_relu_(ends, 0.2) @ attention).index_select(0, edges.link)
        top = logits.new_zeros(edges.n_nodes).scatter_reduce(
            0, edges.receiver, logits.detach(), "amax", include_self=False
        )
        weights = (logits - top[edges.receiver]).exp()
        totals = weights.new_zeros(edges.n_nodes).index_add(0, edges.receiver, weights)
        weights = dropout(
            weights / totals.index_select(0, edges.receiver), self.rate, self.training
        )
        return F.elu(
            F.embedding_bag(edges.sender, z, edges.starts, mode="sum", per_sample_weights=weights)
        )


class Network(nn.Module):
    def __init__(self, shape: tuple[int, int], settings: AgaemdSettings) -> None:
        super().__init__()
        self.shape, self.rate = shape, settings.dropout
        self.direct = nn.Linear(sum(shape), settings.width)
        widths = [sum(shape)] + [settings.width] * (settings.layers - 1)
        self.layers = nn.ModuleList(SparseGat(width, settings) for width in widths)

    def forward(self, edges: Edges, x: Tensor) -> Tensor:
        outputs = [self.direct(x)]
        for layer in self.layers:
            x = layer(edges, x)
            outputs.append(x)
        mirnas, diseases = dropout(
            torch.cat(outputs, 1), self.rate, self.training
        ).split_with_sizes(self.shape)
        logits: Tensor = mirnas @ diseases.T
        return logits


def _inputs(train: Dataset, links: Tensor) -> tuple[Edges, Tensor]:
    semantic = view(train, "disease_semantic").values
    functional = best_match(links.cpu().numpy(), semantic)
    mirna, disease = (training.tensor(one).fill_diagonal_(0) for one in (functional, semantic))
    return Edges(links), layers.blocks(mirna, links, disease)


def fit_and_score(train: Dataset, settings: AgaemdSettings) -> Tensor:
    known, pairs = training.tensor(train.known), training.Pairs(train)
    supervised = pairs.shuffled_positives().chunk(4)[0]
    rows, columns, labels = pairs.balanced(supervised)
    inputs = _inputs(train, known.flatten().index_fill(0, supervised, 0).view_as(known))
    network = Network(train.shape, settings)
    optimiser = torch.optim.Adam(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    least, least_at = float("inf"), 0
    for epoch in range(settings.epochs):
        loss = F.binary_cross_entropy_with_logits(network(*inputs)[rows, columns], labels)
        training.step(optimiser, loss)
        if loss.item() < least:
            least, least_at = loss.item(), epoch
        elif epoch - least_at > settings.patience:
            break
    with torch.no_grad():
        return training.probabilities(network.eval()(*_inputs(train, known)))
