"""AMHMDA's network."""

import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor, nn

from mirlink.data.dataset import Dataset
from mirlink.models.networks import layers, training
from mirlink.models.networks.layers import dropout
from mirlink.models.rivals import AmhmdaSettings

SCORING_BATCH = 256


def pair_graphs(ends: Tensor, virtual: Tensor) -> Tensor:
    """For each pair, the normalised cosine graph of its two `ends` and the virtual nodes."""
    ends, virtual = F.normalize(ends, dim=-1, eps=1e-8), F.normalize(virtual, eps=1e-8)
    between, across, shared = (
        F.leaky_relu(cosines, 0.01)
        for cosines in (ends @ ends.mT, ends @ virtual.T, virtual @ virtual.T)
    )
    between, shared = (
        one.masked_fill(torch.eye(one.shape[-1], dtype=torch.bool), 1) for one in (between, shared)
    )
    lower = torch.cat([across.mT, shared.expand(len(ends), -1, -1)], 2)
    return layers.normalised(torch.cat([torch.cat([between, across], 2), lower], 1))


class PairScorer(nn.Module):
    def __init__(self, settings: AmhmdaSettings) -> None:
        super().__init__()
        width = settings.width
        self.virtual = nn.Parameter(torch.randn(settings.hypernodes, width))
        self.convolve = layers.glorot(width, width)
        self.decoders = nn.ModuleList(
            layers.LayerAttention(3, width, over_queries=True) for _ in range(2)
        )
        self.dense, self.norm = nn.Linear(width, 1), nn.BatchNorm1d(1)

    def forward(self, mirnas: Tensor, diseases: Tensor) -> Tensor:
        virtual = dropout(dropout(self.virtual, 0.25, self.training), 0.25, self.training)
        ends = torch.stack([mirnas, diseases], 1)
        graphs = pair_graphs(ends, virtual)
        # The virtual nodes are the same for every pair, so they are projected once.
        weight, bias = self.convolve.weight, self.convolve.bias
        spread = F.linear(graphs[:, :, 2:], weight @ virtual.T, bias).baddbmm(
            graphs[:, :, :2], ends @ weight.T
        )
        change = dropout(spread.relu_(), 0.5, self.training)
        first = ends + change[:, :2]
        # Of the second layer, only the pair's own two rows are read.
        own = graphs[:, :2]
        gathered = own[:, :, :2] @ ends + own[:, :, 2:] @ virtual + own @ change
        second = first + dropout(self.convolve(gathered).relu(), 0.5, self.training)
        u, v = (
            decode([h[:, side] for h in (ends, first, second)])
            for side, decode in enumerate(self.decoders)
        )
        logits: Tensor = self.norm(self.dense(u * v).float())[:, 0]
        return logits


def fit_and_score(train: Dataset, settings: AmhmdaSettings) -> Tensor:
    graphs = [
        [
            layers.gcn_graph(view).to(training.product_type(settings))
            for view in training.views(train, names)
        ]
        for names in (training.MIRNA_VIEWS, training.DISEASE_VIEWS)
    ]
    noise = [torch.randn(size, settings.width) for size in train.shape]
    encoders, scorer = (
        nn.ModuleList(layers.ViewEncoder(3, settings.width) for _ in graphs),
        PairScorer(settings),
    )

    def embed() -> list[Tensor]:
        return [encode(own, x) for encode, own, x in zip(encoders, graphs, noise, strict=True)]

    pairs = training.Pairs(train)
    rows, columns, labels = pairs.balanced(pairs.positives)
    optimiser = torch.optim.Adam(
        [*encoders.parameters(), *scorer.parameters()], settings.learning_rate, fused=True
    )
    for _ in range(settings.epochs):
        for batch in torch.randperm(len(labels)).split(settings.batch_size):  # type: ignore[no-untyped-call]
            if len(batch) > 1:  # a batch norm needs two
                with training.fast_products(settings):
                    mirnas, diseases = embed()
                    logits = scorer(
                        mirnas.index_select(0, rows[batch]),
                        diseases.index_select(0, columns[batch]),
                    )
                training.step(optimiser, F.binary_cross_entropy_with_logits(logits, labels[batch]))
    scorer.eval()
    with torch.no_grad(), training.fast_products(settings):
        mirnas, diseases = embed()
        logits = torch.empty(train.known.size)
        for batch in torch.arange(len(logits)).split(SCORING_BATCH):  # type: ignore[no-untyped-call]
            logits[batch] = scorer(mirnas[batch // len(diseases)], diseases[batch % len(diseases)])
        return training.probabilities(logits.view(train.shape))
