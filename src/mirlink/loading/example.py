"""A simulated dataset with made-up names. It needs no files and says nothing about biology."""

import numpy as np

from mirlink.arrays import Floats, Ints
from mirlink.data.dataset import Dataset
from mirlink.data.evidence import Evidence

_CATEGORIES = (
    "circulation_biomarker",
    "tissue_expression",
    "genetics",
    "epigenetics",
    "target gene",
)


def simulate(
    n_mirnas: int = 120, n_diseases: int = 48, density: float = 0.14, seed: int = 0
) -> Dataset:
    """Pairs drawn by popularity and by shared hidden modules, with dated, categorised reports."""
    rng = np.random.default_rng(seed)
    n_modules = max(2, int(np.sqrt(n_diseases)))
    family = np.arange(n_mirnas) // 3
    mirna_module = rng.integers(n_modules, size=n_mirnas)[family]
    disease_module = rng.integers(n_modules, size=n_diseases)
    weight = np.outer(rng.lognormal(0, 0.6, n_mirnas), rng.lognormal(0, 0.6, n_diseases))
    weight *= np.where(mirna_module[:, None] == disease_module, 2 * n_modules, 1)
    n_reports = int(1.4 * density * weight.size)
    drawn = np.sort(rng.choice(weight.size, n_reports, p=weight.ravel() / weight.sum()))
    # Every label gets a report, as in a real database.
    rows = np.r_[drawn // n_diseases, np.arange(n_mirnas), rng.integers(n_mirnas, size=n_diseases)]
    columns = np.r_[
        drawn % n_diseases, rng.integers(n_diseases, size=n_mirnas), np.arange(n_diseases)
    ]
    kind = np.where(
        rng.random(len(rows)) < 0.7, disease_module[columns] % 5, rng.integers(5, size=len(rows))
    )
    is_up = rng.random(len(rows)) < np.where(family[rows] % 2, 0.85, 0.15)
    ending = np.where(kind < 2, np.where(is_up, "_up", "_down"), "")
    evidence = Evidence.of(
        rows,
        columns,
        pmid=rng.integers(18_000_000, 31_000_000, len(rows)),
        causal=rng.random(len(rows)) < np.where(kind == 4, 0.7, 0.05),
        category=np.char.add(np.array(_CATEGORIES)[kind], ending).tolist(),
        description=["Simulated report."] * len(rows),
    )
    return Dataset(
        "example",
        tuple(f"sim-mir-{number}" for number in range(1, n_mirnas + 1)),
        tuple(f"Simulated disease {number}" for number in range(1, n_diseases + 1)),
        evidence,
        similarities={
            "mirna_family": (family[:, None] == family).astype(np.float32),
            "mirna_sequence": _noisy_blocks(mirna_module, rng),
            "disease_ds1": _noisy_blocks(disease_module, rng),
        },
        notes=("This data is simulated: its names, papers and results mean nothing.",),
    )


def _noisy_blocks(module: Ints, rng: np.random.Generator) -> Floats:
    noise = rng.random((len(module),) * 2, np.float32)
    similarity: Floats = (
        (noise + noise.T) / 4 * np.where(module[:, None] == module, 1.8, 0.5).astype(np.float32)
    )
    np.fill_diagonal(similarity, 1)
    return similarity
