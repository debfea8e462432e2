"""Features of pairs, from a dataset's associations and its background."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from mirlink.arrays import Array, Axis, ByAxis, Floats, Ints, ratio
from mirlink.data.dataset import Dataset
from mirlink.errors import InputError
from mirlink.models.ensemble.background import PAPERS, PATTERNS, POPULARITY, Background
from mirlink.models.ensemble.products import Links, Pairs, Product
from mirlink.sources.features import Group

RIDGE = 10
_SMOOTHING = np.float32(0.05)
_LIKE_RECORDS = "like records"


@dataclass(frozen=True, eq=False)
class LabelFeature:
    """A number for each miRNA, or for each disease."""

    group: Group
    axis: Axis
    values: Floats


@dataclass(frozen=True, eq=False)
class PairFeature:
    group: Group
    product: Product
    relation: str = ""
    """How the labels are related whose links it sums, if `explain` is to list those links."""


class Features:
    """Saved networks read features by name, so a name keeps its meaning for good."""

    def __init__(self, data: Dataset, background: Background, without: Collection[str]) -> None:
        self.data = data
        known = data.is_known.astype(np.float32)
        self._profiles = ByAxis(known, known.T)
        self._links = ByAxis(Links(known.T), Links(known))
        self._seen = [(~unseen).astype(np.float32) for unseen in data.unseen]
        self._degrees = [np.log1p(profiles.sum(axis=1)) for profiles in self._profiles]
        self.by_name: dict[str, LabelFeature | PairFeature] = {}
        self.neighbours: ByAxis[dict[str, Floats]] = ByAxis({}, {})
        for axis in Axis:
            self._add_labels(axis, background)
            if PATTERNS.name not in without:
                self._add_patterns(axis)
        for one in background.neighbourhoods:
            about = one.about
            self._add_neighbourhood(one.group, about.name, about.axis, one.weights, about.title)
        for shared in background.overlaps:
            product = Product(Axis.MIRNA, shared.mirnas, Links(shared.diseases), np.log1p)
            name = f"pair:{shared.group.name}.{shared.name}"
            self.by_name[name] = PairFeature(shared.group, product)
        if PAPERS.name not in without:
            self._add_papers()

    @property
    def names(self) -> list[str]:
        return list(self.by_name)

    def at(self, names: Sequence[str], pairs: Ints) -> Floats:
        """A row for each flat position."""
        chosen = Pairs(pairs, self.data.shape)
        return self._stack(names, *chosen.ends, lambda one: one.at(chosen))

    def block(self, names: Sequence[str], rows: Ints, columns: Ints) -> Floats:
        """A row for each pair of these rows and these columns."""
        chosen = slice(None) if len(columns) == self.data.shape[1] else columns
        return self._stack(names, rows[:, None], columns, lambda one: one.block(rows, chosen))

    def total_of(self, axis: Axis, weights: Floats) -> Floats:
        """The weight of each label's neighbourhood. Unseen labels have nothing to add to it."""
        total: Floats = weights @ self._seen[axis] + _SMOOTHING
        return total

    def _stack(
        self, names: Sequence[str], rows: Array, columns: Array, sums: Callable[[Product], Floats]
    ) -> Floats:
        if unknown := [name for name in names if name not in self.by_name]:
            raise InputError(
                f'The model reads the feature "{unknown[0]}", which this mirlink cannot work out '
                f"for {self.data.name}. Upgrade mirlink, or train the model again."
            )
        values = np.empty((len(names), *np.broadcast_shapes(rows.shape, columns.shape)), np.float32)
        for index, name in enumerate(names):
            feature = self.by_name[name]
            if isinstance(feature, PairFeature):
                values[index] = feature.product.finish(sums(feature.product), rows, columns)
            else:
                values[index] = feature.values[ByAxis(rows, columns)[feature.axis]]
        return values.reshape(len(names), -1).T

    def add_vector(self, group: Group, name: str, axis: Axis, values: Floats) -> None:
        self.by_name[f"{axis.word}:{group.name}.{name}"] = LabelFeature(group, axis, values)

    def add_product(self, group: Group, name: str, product: Product, relation: str = "") -> None:
        feature = PairFeature(group, product, relation)
        self.by_name[f"pair:{group.name}.{name}.{product.axis.word}"] = feature

    def _add_labels(self, axis: Axis, background: Background) -> None:
        profiles, degrees = self._profiles[axis], self._degrees[axis]
        counts, partners = profiles.sum(axis=1), self._degrees[axis.other]
        vectors = {
            "degree": degrees,
            "any": (counts > 0).astype(np.float32),
            "rare_partners": np.sqrt(profiles @ np.exp(-0.5 * partners)),
            "partners": ratio(profiles @ partners, counts),
        }
        for name, values in vectors.items():
            self.add_vector(POPULARITY, name, axis, values)
        peers = np.exp(-4 * np.minimum(np.square(degrees[:, None] - degrees), 8))
        np.fill_diagonal(peers, 0)
        self._add_neighbourhood(POPULARITY, "peers", axis, peers)
        for group, attribute in background.attributes:
            if attribute.axis == axis:
                self.add_vector(group, attribute.name, axis, attribute.values)
            elif attribute.of_partners:
                mean = profiles @ attribute.values / (counts + 1)
                self.add_vector(group, f"{attribute.name}.partners", axis, mean)

    def _add_patterns(self, axis: Axis) -> None:
        """Labels whose known links are alike. A link to a hub says little, so it weighs less."""
        damped = self._profiles[axis] * np.exp(-0.5 * self._degrees[axis.other])
        gram = damped @ damped.T
        ridge = Product(axis, ridge_weights(gram), self._links[axis], _stretched)
        self.add_product(PATTERNS, "ridge", ridge, _LIKE_RECORDS)
        lengths = np.sqrt(gram.diagonal()) + 0.1
        gram /= lengths
        gram /= lengths[:, None]
        np.fill_diagonal(gram, 0)
        cosine = np.square(np.square(gram, out=gram), out=gram)
        self._add_neighbourhood(PATTERNS, "cosine", axis, cosine, _LIKE_RECORDS)

    def _add_neighbourhood(
        self, group: Group, name: str, axis: Axis, weights: Floats, relation: str = ""
    ) -> None:
        self.neighbours[axis][f"{group.name}.{name}"] = weights
        total = self.total_of(axis, weights)
        self.add_vector(group, f"{name}.size", axis, np.log1p(total))
        self.add_vector(group, f"{name}.degree", axis, weights @ self._degrees[axis] / total)
        product = Product(axis, weights, self._links[axis], np.sqrt, total)
        self.add_product(group, name, product, relation)

    def _add_papers(self) -> None:
        """What is studied now. A paper that lists fifty pairs counts a fiftieth for each."""
        evidence = self.data.evidence
        dated = evidence.pmid > 0
        # PubMed grows by about a million a year. A quantile keeps one mistyped PMID from being now.
        now = np.quantile(evidence.pmid[dated], 0.995) if dated.any() else 0
        years = np.maximum(now - evidence.pmid, 0) / 1e6 * dated
        _, paper, sizes = np.unique(evidence.pmid, return_inverse=True, return_counts=True)
        share = np.where(dated, 1 / sizes[paper], 1)
        classes = evidence.classes()
        weights = {
            "reports": np.ones(len(evidence)),
            "this_year": 0.5 ** (years / 0.7),
            "recent": 0.5 ** (years / 2.5),
            "focused": share,
            "focused_recent": share * 0.5 ** (years / 1.5),
            "causal": evidence.causal == 1,
            "circulation": classes == 0,
            "target": classes == 4,
        }
        for axis, labels in zip(Axis, (evidence.mirna, evidence.disease), strict=True):
            for name, weight in weights.items():
                totals = np.bincount(labels, weight, self.data.shape[axis])
                self.add_vector(PAPERS, name, axis, np.log1p(totals, dtype=np.float32))


def ridge_weights(gram: Floats) -> Floats:
    """Row i is the ridge regression of label i on the others, in closed form (Steck 2019)."""
    inverse = _inverse(gram + RIDGE * np.eye(len(gram), dtype=np.float32))
    weights: Floats = inverse / -inverse.diagonal()[:, None]
    np.fill_diagonal(weights, 0)
    return weights


def _inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix, by blocks. NumPy's own works in float64, five times slower."""
    if len(matrix) <= 96:
        return np.linalg.inv(matrix)
    half = len(matrix) // 2
    top, corner = _inverse(matrix[:half, :half]), matrix[:half, half:]
    reach = top @ corner
    bottom = _inverse(matrix[half:, half:] - corner.T @ reach)
    across = -reach @ bottom
    return np.block([[top - across @ reach.T, across], [across.T, bottom]])


def _stretched(values: Floats) -> Floats:
    return np.arcsinh(30 * values)
