"""Features for the kind of a link: how common each kind is for a label and its neighbours."""

import numpy as np

from mirlink.arrays import Axis, Bools, Floats, Ints
from mirlink.data.evidence import CLASSES
from mirlink.data.kinds import KINDS, kind_labels
from mirlink.models.ensemble.features import Features
from mirlink.models.ensemble.products import Links, Product
from mirlink.sources.features import Group

_GROUP = Group("kinds", "Kinds of the known links")
_RELATED = (
    {"mirbase.sequence": 3, "mirbase.family": 0.3, "mirbase.seed": 0.3, "mirbase.cluster": 0.3},
    {"diseases.semantic": 1},
)


def add_kind_features(features: Features) -> None:
    evidence, labels = features.data.evidence, kind_labels(features.data)
    # A report without a PMID is a paper of its own.
    papers = np.where(evidence.pmid > 0, evidence.pmid, -1 - np.arange(len(evidence)))
    _, paper, sizes = np.unique(papers, return_inverse=True, return_counts=True)
    classes, directions = evidence.classes(), evidence.direction
    reports = [(classes == index, classes >= 0) for index in range(len(CLASSES))]
    reports += [(directions > 0, directions != 0), (evidence.causal == 1, evidence.causal >= 0)]
    usual = (labels.holds & labels.judged).sum(axis=(1, 2)) / np.maximum(
        1, labels.judged.sum(axis=(1, 2))
    )
    excess = (labels.holds - usual.astype(np.float32)[:, None, None]) * labels.judged
    for axis, owner in zip(Axis, (evidence.mirna, evidence.disease), strict=True):
        size = features.data.shape[axis]
        neighbourhoods = _neighbourhoods(features, axis, owner, paper)
        for kind, own, judged, (holds, counts) in zip(
            KINDS, excess, labels.judged, reports, strict=True
        ):
            own = own.T if axis else own
            links = Links(own.T)
            rates = own.sum(axis=1) / (judged.sum(axis=1 - axis, dtype=np.float32) + 3)
            features.add_vector(_GROUP, kind, axis, rates)
            for name, chosen in (("lists", sizes[paper] > 1), ("single", sizes[paper] == 1)):
                features.add_vector(
                    _GROUP, f"{kind}.{name}", axis, _excess_rate(owner, holds, counts, chosen, size)
                )
            for name, near in neighbourhoods.items():
                total = features.total_of(axis, near)
                features.add_vector(_GROUP, f"{kind}.{name}", axis, near @ rates / total)
                product = Product(axis, near, links, _signed_root, total)
                features.add_product(_GROUP, f"{kind}.{name}", product)


def _neighbourhoods(features: Features, axis: Axis, owner: Ints, paper: Ints) -> dict[str, Floats]:
    """Labels whose links share kinds: related ones, those with like links, and co-cited ones."""
    from scipy import sparse

    size, known = features.data.shape[axis], features.neighbours[axis]
    cited = sparse.csr_array(
        (np.ones(len(owner), np.float32), (owner, paper)), (size, len(paper))
    ).sign()
    together = (
        sparse.csr_array(cited.multiply(1 / np.sqrt(np.maximum(cited.sum(axis=0), 1)))) @ cited.T
    ).toarray()
    lengths = np.sqrt(together.diagonal() + 1)
    together = 100 * np.square(together / lengths / lengths[:, None], dtype=np.float32)
    np.fill_diagonal(together, 0)
    related = sum(
        (weight * known[name] for name, weight in _RELATED[axis].items() if name in known),
        0.3 * together,
    )
    alike = {"alike": known["patterns.cosine"]} if "patterns.cosine" in known else {}
    return {"related": related, "cited": together, **alike}


def _excess_rate(owner: Ints, holds: Bools, counts: Bools, chosen: Bools, size: int) -> Floats:
    """How much more often than usual a kind holds in each label's chosen reports."""
    usual = holds.sum() / max(1, counts.sum())
    excess = np.bincount(owner, (holds - usual) * (counts & chosen), size)
    return (excess / (np.bincount(owner, counts & chosen, size) + 1)).astype(np.float32)


def _signed_root(values: Floats) -> Floats:
    return np.copysign(np.sqrt(np.abs(values)), values)
