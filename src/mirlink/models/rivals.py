"""The five methods that HGTMDA's paper compares with, as their released code has them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from mirlink.models.base import Settings
from mirlink.models.neural import (
    Depth,
    Dropout,
    Epochs,
    MixedPrecisionSettings,
    NeuralModel,
    NonNegative,
    Positive,
    Share,
    Width,
)


class _Rival(NeuralModel):
    paper = "hgtmda"
    paper_threshold: ClassVar[float | None] = 0.5
    search_space: ClassVar[Mapping[str, Sequence[Any]]] = {
        "learning_rate": (1e-4, 3e-4, 1e-3, 3e-3)
    }


class NimcgcnSettings(Settings):
    width: Width = 256
    """The width of the GCN layers. The dense layers narrow to a quarter of it."""
    known_weight: Share = 0.8
    """The weight of known pairs in the loss. Unknown ones have the rest."""
    epochs: Epochs = 300
    """The Adam steps, each on all the data."""
    learning_rate: Positive = 1e-3
    """Adam's step size."""


class Nimcgcn(_Rival):
    """Li et al. 2020: a GCN tower for each side, and inductive matrix completion."""

    name = network = "nimcgcn"
    settings_type = NimcgcnSettings
    paper_threshold = None  # trained on all cells, it seldom scores 0.5


class AgaemdSettings(MixedPrecisionSettings):
    layers: Depth = 4
    """The number of attention layers."""
    heads: Depth = 6
    """The heads of each layer, whose outputs are averaged."""
    width: Width = 200
    """The width of each head."""
    dropout: Dropout = 0.6
    """The dropout of each layer's input and attention weights, and before the decoder."""
    epochs: Epochs = 5000
    """The most Adam steps, each on all the data."""
    patience: Epochs = 100
    """Training stops when its loss has set no new minimum for more than this many steps."""
    learning_rate: Positive = 1e-4
    """Adam's step size."""
    weight_decay: NonNegative = 1e-2
    """The L2 penalty inside Adam."""


class Agaemd(_Rival):
    """Zhang et al. 2022: graph attention over the association graph."""

    name = network = "agaemd"
    settings_type = AgaemdSettings


class MinimdaSettings(Settings):
    width: Width = 64
    """The length of a node's vector."""
    neighbours: Width = 21
    """The nearest neighbours that each node keeps in a similarity graph."""
    powers: Depth = 4
    """The highest power of a graph that a layer mixes."""
    epochs: Epochs = 300
    """The Adam steps, each on all the data."""
    learning_rate: Positive = 1e-3
    """Adam's step size."""
    weight_decay: NonNegative = 1e-3
    """AdamW's weight decay."""


class Minimda(_Rival):
    """Lou et al. 2022: mixed powers of three graphs."""

    name = network = "minimda"
    settings_type = MinimdaSettings


class MagcnSettings(Settings):
    width: Width = 128
    """The length of a node's vector."""
    input_width: Width = 512
    """The length of the fixed noise that is each node's input."""
    lncrna_weight: NonNegative = 1e-4
    """The weight in the loss of rebuilding the lncRNA links."""
    epochs: Epochs = 200
    """The Adam steps, each on all the data."""
    learning_rate: Positive = 1e-3
    """Adam's first step size, which falls by a fifth after 50 and after 75 steps."""
    weight_decay: NonNegative = 5e-5
    """The L2 penalty inside Adam."""


class Magcn(_Rival):
    """Wang and Chen 2022: GCNs over the disease and the lncRNA graphs, with no similarities."""

    name = network = "magcn"
    settings_type = MagcnSettings
    paper_threshold = None  # as for NIMCGCN


class AmhmdaSettings(MixedPrecisionSettings):
    width: Width = 128
    """The length of a node's vector."""
    hypernodes: Width = 64
    """The number of learned nodes in each pair's graph."""
    batch_size: Width = 128
    """The pairs of one Adam step."""
    epochs: Epochs = 8
    """The passes over the training pairs."""
    learning_rate: Positive = 1e-3
    """Adam's step size."""


class Amhmda(_Rival):
    """Ning et al. 2023: six similarity views, and a small hypergraph for each pair."""

    name = network = "amhmda"
    settings_type = AmhmdaSettings
