"""The common shell of the PyTorch models. Their networks are imported only to be fitted."""

import importlib
from typing import Annotated, ClassVar

from pydantic import Field

from mirlink.arrays import Floats
from mirlink.data.dataset import Dataset
from mirlink.errors import InputError, needs_extra
from mirlink.models.base import Model, Settings

Width = Annotated[int, Field(ge=1, le=4096)]
Depth = Annotated[int, Field(ge=1, le=64)]
Epochs = Annotated[int, Field(ge=1, le=100_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]


class MixedPrecisionSettings(Settings):
    bfloat16: bool = True
    """Whether to multiply in bfloat16 on a CPU that has instructions for it, which is faster."""


def require_torch() -> None:
    with needs_extra("gnn", "This model"):
        importlib.import_module("torch")


def check_device(device: str) -> None:
    require_torch()
    import torch

    present = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]
    present += [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if device not in present:
        raise InputError(
            f'There is no device "{device}" here. `device` can be {" or ".join(present)}.'
        )


class NeuralModel(Model):
    """Runs `fit_and_score` of a module in `networks`.

    These networks learn a vector for each node, so their scores are all that they can give.
    """

    network: ClassVar[str]
    """The name of that module."""
    uses_torch = True
    max_nodes = 5_000

    def fit(self, train: Dataset) -> None:
        require_torch()
        from mirlink.models.networks.training import run

        network = importlib.import_module(f"mirlink.models.networks.{self.network}")
        self._scores = run(network.fit_and_score, train, self.settings, self.seed, self.device)

    def score(self) -> Floats:
        return self._scores
