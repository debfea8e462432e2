"""Made-up inputs of realistic size, for timing only."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

import mirlink
from mirlink.loading.example import simulate


def write_large_table(path):
    """4,000 x 4,000 with about 140,000 dated pairs."""
    data = simulate(4000, 4000, density=0.0073)
    evidence = data.evidence
    table = {
        "mirna": np.take(data.mirnas, evidence.mirna),
        "disease": np.take(data.diseases, evidence.disease),
        **{name: getattr(evidence, name) for name in ("pmid", "category", "causal")},
    }
    pd.DataFrame(table).to_csv(path, index=False)
    return data


def write_mirror_with_v4(folder, n_rows=53_553):
    """The mirror, and a random file of HMDD v4.0's size: about 2,000 miRNAs by 2,500 diseases."""
    data, rng = mirlink.load_data("literature"), np.random.default_rng(0)
    folder = Path(folder)
    (folder / "hmdd-4.0").mkdir(parents=True)
    for part in Path(os.environ["MIRLINK_MIRROR"]).iterdir():
        if part.name != "hmdd-4.0":
            (folder / part.name).symlink_to(part)

    def draw(labels, degrees, others, n_others):
        more = rng.permutation(sorted(set(others) - set(labels)))[:n_others]
        chances = np.r_[degrees, np.full(len(more), 2)]
        return rng.choice([*labels, *more], n_rows, p=chances / chances.sum())

    mirnas = draw(data.mirnas, data.degrees.mirna, data.sources.mirnas.all, 470)
    categories = ("other", "target gene", "exosome", "circulation_biomarker_diagnosis_ns")
    table = {
        "code": rng.choice(categories, n_rows),
        "PMID": rng.integers(30_000_000, 37_000_000, n_rows),
        "miRNA": mirnas,
        "disease": draw(data.diseases, data.degrees.disease, data.sources.diseases.headings, 1100),
        "description": [
            f"Made-up sentence {number} on {name[4:]}-5p, about as long as a real one. " * 2
            for number, name in enumerate(mirnas)
        ],
    }
    pd.DataFrame(table).to_csv(folder / "hmdd-4.0/alldata_v4.txt", sep="\t", index=False)
