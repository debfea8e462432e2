"""Features for the kind of a link: how common each kind is for a label and its neighbours."""

import numpy as np
from scipy.sparse import csr_array

from mirlink.arrays import Axis, Bools, ByAxis, Floats, Ints
from mirlink.data.evidence import CLASSES
from mirlink.data.kinds import KINDS, kinds_of
from mirlink.models.ensemble.features import Features, pair_matrix
from mirlink.models.ensemble.products import Product, dense
from mirlink.sources.features import Group

_GROUP = Group("kinds", "Kinds of the known links")
_RELATED = ByAxis(
    {"mirbase.sequence": 3, "mirbase.family": 0.3, "mirbase.seed": 0.3, "mirbase.cluster": 0.3},
    {"diseases.semantic": 1.0},
)


def add_kind_features(features: Features) -> list[str]:
    """Returns their names. The features must have all labels in focus."""
    n_before = len(features.by_name)
    data, evidence = features.data, features.data.evidence
    labels = kinds_of(data, data.known_pairs)
    # A report without a PMID is a paper of its own.
    papers = np.where(evidence.pmid > 0, evidence.pmid, -1 - np.arange(len(evidence)))
    _, paper, sizes = np.unique(papers, return_inverse=True, return_counts=True)
    classes, directions = evidence.classes, evidence.tissue_directions()
    reports = [(classes == index, classes >= 0) for index in range(len(CLASSES))]
    reports += [(directions > 0, directions != 0), (evidence.causal == 1, evidence.causal >= 0)]
    excess = (labels.holds - labels.rates()) * labels.judged
    ends = ByAxis(*np.divmod(data.known_pairs, data.shape[1]))
    for axis, owner in zip(Axis, (evidence.mirna, evidence.disease), strict=True):
        size = data.shape[axis]
        neighbourhoods = _neighbourhoods(features, axis, owner, paper)
        totals = {name: features.total_of(axis, near) for name, near in neighbourhoods.items()}
        for kind, own, judged, (holds, counts) in zip(
            KINDS, excess.T, labels.judged.T, reports, strict=True
        ):
            matrix = pair_matrix(data, data.known_pairs[judged], own[judged])
            links = matrix if axis == Axis.DISEASE else matrix.T.tocsr()
            sums, n_judged = (np.bincount(ends[axis], one, size) for one in (own, judged))
            rates = (sums / (n_judged + 3)).astype(np.float32)
            features.add_vector(_GROUP, kind, axis, rates)
            for name, chosen in (("lists", sizes[paper] > 1), ("single", sizes[paper] == 1)):
                rate = _excess_rate(owner, holds, counts, chosen, size)
                features.add_vector(_GROUP, f"{kind}.{name}", axis, rate)
            for name, near in neighbourhoods.items():
                features.add_vector(_GROUP, f"{kind}.{name}", axis, near @ rates / totals[name])
                product = Product(axis, near, links, _signed_root, totals[name])
                features.add_product(_GROUP, f"{kind}.{name}", product)
    return list(features.by_name)[n_before:]


def _neighbourhoods(features: Features, axis: Axis, owner: Ints, paper: Ints) -> dict[str, Floats]:
    """Labels whose links share kinds: related ones, those with like links, and co-cited ones."""
    size, known = features.data.shape[axis], features.neighbours[axis]
    cited = csr_array((np.ones(len(owner), np.float32), (owner, paper)), (size, len(paper))).sign()
    damped = csr_array(cited.multiply(1 / np.sqrt(np.maximum(cited.sum(axis=0), 1))))
    together = (damped @ cited.T).toarray()
    lengths = np.sqrt(together.diagonal() + 1)
    together = 100 * np.square(together / lengths / lengths[:, None], dtype=np.float32)
    np.fill_diagonal(together, 0)
    related = sum(
        (weight * dense(known[name]) for name, weight in _RELATED[axis].items() if name in known),
        0.3 * together,
    )
    alike = {"alike": dense(known["patterns.cosine"])} if "patterns.cosine" in known else {}
    return {"related": related, "cited": together, **alike}


def _excess_rate(owner: Ints, holds: Bools, counts: Bools, chosen: Bools, size: int) -> Floats:
    """How much more often than usual a kind holds in each label's chosen reports."""
    usual = holds.sum() / max(1, counts.sum())
    excess = np.bincount(owner, (holds - usual) * (counts & chosen), size)
    return (excess / (np.bincount(owner, counts & chosen, size) + 1)).astype(np.float32)


def _signed_root(values: Floats) -> Floats:
    return np.copysign(np.sqrt(np.abs(values)), values)
