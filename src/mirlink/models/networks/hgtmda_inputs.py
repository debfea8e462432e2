"""What HGTMDA's network is shown of a dataset. Equation numbers are the paper's."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor

from mirlink.data.dataset import Dataset
from mirlink.models.hgtmda import HgtmdaSettings
from mirlink.models.networks import layers, training

N_SUMMARIES = 5


def walks(cumulative: Tensor, settings: HgtmdaSettings) -> Tensor:
    """Eq. 3-5: the nodes of each walk with restart. `cumulative` sums each row's edge weights."""
    starts = torch.randperm(len(cumulative))[: round(settings.mask_rate * len(cumulative))]
    path = [starts]
    for _ in range(settings.walk_length):
        weights = cumulative[path[-1]]
        moved = torch.searchsorted(
            weights, torch.rand(len(starts), 1) * weights[:, -1:], right=True
        )[:, 0]
        # Eq. 4 as printed stays in place; the text, and the name, return to the start.
        restarts = (torch.rand(len(starts)) < settings.restart) | (moved == len(cumulative))
        path.append(torch.where(restarts, starts, moved))
    return torch.stack(path, 1)


def masked(graph: Tensor, paths: Tensor) -> Tensor:
    """Eq. 6-7: without the edges within a walk. (As printed, eq. 7 keeps only those.)"""
    remaining = graph.clone()
    remaining[paths[:, :, None], paths[:, None, :]] = 0
    return remaining.fill_diagonal_(1)


def hop_counts(graph: Tensor, most: int) -> Tensor:
    """Shortest path lengths in a 0/1 graph, with `most` for all that are as long or longer."""
    from scipy import sparse

    edges = sparse.csr_array(graph.cpu().numpy())
    reached, hops = np.eye(len(graph), dtype=bool), np.zeros(graph.shape, np.uint8)
    for _ in range(most):  # breadth first, from all nodes at once
        hops += ~reached
        reached |= edges @ reached > 0
    return torch.tensor(hops)


class View:
    """A similarity as a graph. Two GCN layers over all its edges would blur the nodes into one."""

    def __init__(self, similarity: Tensor, neighbours: int) -> None:
        self.edges = layers.nearest_neighbours(similarity, neighbours)
        self.graph = self.edges * similarity.square().square()
        # On the CPU, since PyTorch refuses a GPU's running sums when results must repeat.
        others = self.graph.clone().fill_diagonal_(0)
        self.cumulative = others.cpu().cumsum(1).to(others.device)


@dataclass(frozen=True)
class Side:
    """The miRNAs, or the diseases."""

    views: list[View]
    profiles: Tensor
    """Each node's associations, as a row of unit length."""
    summaries: Tensor
    """Its degree, its partners' degree, and its strength in each view, roughly centred."""

    @classmethod
    def of(cls, views: list[View], known: Tensor) -> "Side":
        degree = known.sum(1)
        partners = known @ (known.sum(0).log1p() - 4) / degree.clamp_min(1)
        strengths = [view.graph.sum(1).log() - 0.5 for view in views]
        summaries = torch.stack([degree.log1p() - 2, partners, *strengths], 1)
        return cls(views, F.normalize(known).contiguous(), summaries)


@dataclass(frozen=True)
class Inputs:
    mirnas: Side
    diseases: Side
    hop_bias: Tensor
    """Eq. 13, for all nodes and hypernodes. The raw distance would favour far nodes."""
    votes: Tensor | None
    """For `hgtmda-votes`: a row for each view and a column for each pair."""

    @classmethod
    def of(cls, data: Dataset, settings: HgtmdaSettings, like: "Inputs | None" = None) -> "Inputs":
        """`like` lends the views that do not depend on the pairs: all but the last of each side."""

        def views(names: tuple[str, ...], lent: list[View]) -> list[View]:
            similarities = training.views(data, names[len(lent) :])
            return [*lent, *(View(one, settings.neighbours) for one in similarities)]

        known = training.tensor(data.known)
        of_mirnas = views(training.MIRNA_VIEWS, like.mirnas.views[:-1] if like else [])
        of_diseases = views(training.DISEASE_VIEWS, like.diseases.views[:-1] if like else [])
        graph = layers.blocks(_any_edge(of_mirnas), known, _any_edge(of_diseases))
        # Hypernodes are next to every node, so they stay out of the search and count as two hops.
        hops = F.pad(hop_counts(graph, settings.max_hops), (0, settings.hypernodes) * 2, value=2)
        hop_bias = -settings.hop_penalty * (hops.clamp_min(1) - 1).float()
        votes = None
        if settings.votes:
            by_view = [_votes(view, known) for view in of_mirnas]
            by_view += [_votes(view, known.T).T for view in of_diseases]
            votes = torch.stack(by_view).flatten(1)
        return cls(
            Side.of(of_mirnas, known),
            Side.of(of_diseases, known.T),
            hop_bias.to(training.product_type(settings)),
            votes,
        )


def _any_edge(views: list[View]) -> Tensor:
    return torch.stack([view.edges for view in views]).amax(0)


def _votes(view: View, profiles: Tensor) -> Tensor:
    """How much of a node's neighbourhood in a view is linked to each node of the other side."""
    return (view.graph @ profiles / view.graph.sum(1, keepdim=True)).sqrt()
