"""The default model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from mirlink.arrays import ByAxis, Floats, Ints, ratio
from mirlink.data.dataset import Dataset
from mirlink.data.kinds import KindLabels, has_kinds, kind_labels
from mirlink.models.base import Model, Settings
from mirlink.models.ensemble import episodes
from mirlink.models.ensemble.background import PAPERS, Background, optional_groups
from mirlink.models.ensemble.episodes import Episode
from mirlink.models.ensemble.features import Features, LabelFeature, PairFeature
from mirlink.models.ensemble.kinds import add_kind_features
from mirlink.models.ensemble.network import Examples, Network, blend, sigmoid, train
from mirlink.models.threads import side_by_side
from mirlink.storage.bundle import Bundle, nest, unnest

# Which network scores a pair, by whether its miRNA and its disease are unseen.
CASES = {
    (False, False): "seen",
    (True, False): "new_mirna",
    (False, True): "new_disease",
    (True, True): "new_both",
}


def _listed(value: object) -> object:
    return (
        [word for word in value.replace("+", ",").split(",") if word]
        if isinstance(value, str)
        else value
    )


def _known_groups(names: tuple[str, ...]) -> tuple[str, ...]:
    if names and not set(names) <= set(optional_groups()):
        raise ValueError(f"the groups are {', '.join(optional_groups())}")
    return names


class EnsembleSettings(Settings):
    without: Annotated[
        tuple[str, ...], BeforeValidator(_listed), AfterValidator(_known_groups)
    ] = ()
    parts: int = Field(10, ge=2, le=50)
    members: int = Field(4, ge=1, le=64)
    width: int = Field(32, ge=1, le=1024)
    steps: int = Field(2500, ge=1, le=100_000)
    decay: float = Field(0.6, ge=0, le=100)
    forecast_decay: float = Field(2.0, ge=0, le=100)
    unseen_decay: float = Field(3.0, ge=0, le=100)
    kind_decay: float = Field(2.0, ge=0, le=100)
    forecast_share: float = Field(0.75, ge=0, le=1)


@dataclass(frozen=True)
class Reasons:
    """In log-odds: an average pair's score, and what each feature adds to give this pair's."""

    baseline: float
    added: dict[LabelFeature | PairFeature, float]
    links: ByAxis[dict[str, Floats]]
    """For each relation, the support that comes through each miRNA, or through each disease."""


class Ensemble(Model):
    """Each network is trained when first needed. They read features, not labels, so a fitted
    model can score further labels, or further pairs, through `from_bundle`."""

    name = "ensemble"
    settings_type = EnsembleSettings
    search_space: ClassVar = {
        "width": (16, 32, 128),
        "steps": (500, 2500, 5000),
        "decay": (0.1, 0.6, 2.0),
        "forecast_share": (0.0, 0.5, 0.75, 1.0),
    }

    def fit(self, train: Dataset) -> None:
        self._show(train)
        self._networks: dict[str, Network] = {}
        self._inputs: list[str] = [
            name
            for name, feature in self._features.by_name.items()
            if feature.group != PAPERS or train.evidence.pmid.any()
        ]
        every = np.random.default_rng(self.seed).integers(train.is_known.size, size=5000)
        self._baseline = self._features.at(self._inputs, every).mean(axis=0)
        self._network(CASES[False, False])

    def score(self) -> Floats:
        return self.score_block(*map(np.arange, self._data.shape))

    def score_block(self, rows: Ints, columns: Ints) -> Floats:
        """Scores of these rows and columns alone."""
        scores, features = np.zeros(self._data.shape, np.float32), self._features
        blocks = []
        for (new_row, new_column), case in CASES.items():
            own_rows = rows[self._data.unseen[0][rows] == new_row]
            own_columns = columns[self._data.unseen[1][columns] == new_column]
            if size := len(own_rows) * len(own_columns):
                parts = np.array_split(
                    own_rows, min(len(own_rows), 1 + size // max(100_000, self._cells // 50))
                )
                blocks += [(self._network(case), part, own_columns) for part in parts]

        def fill(block: tuple[Network, Ints, Ints]) -> None:
            network, own_rows, own_columns = block
            logits = network(features.block(self._inputs, own_rows, own_columns))
            scores[np.ix_(own_rows, own_columns)] = sigmoid(logits).reshape(len(own_rows), -1)

        side_by_side(fill, blocks)
        return scores.take(rows, 0).take(columns, 1)

    def score_kinds(self, pairs: Ints) -> Floats | None:
        if not has_kinds(self._data):
            return None
        (names, examples), features = self._kind_examples, self._features
        network = self._train(examples, self.settings.kind_decay, self._rng("kinds"))
        parts = np.array_split(pairs, 1 + len(pairs) // max(60_000, self._cells // 50))
        return np.concatenate(
            side_by_side(lambda part: sigmoid(network(features.at(names, part))), parts)
        )

    def trial_of_kinds(self) -> tuple[KindLabels, Floats, Floats]:
        """A fifth of the examples' labels, with the rest's guesses by network and by base rate."""
        examples = self._kind_examples[1]
        tried = np.arange(len(examples.x)) >= 0.8 * len(examples.x) - 1
        test, rest = examples.take(tried), examples.take(~tried if not tried.all() else tried)
        network = self._train(rest, self.settings.kind_decay, self._rng("kinds"))
        rates = ratio((rest.labels * rest.weights).sum(axis=0), rest.weights.sum(axis=0))
        return (
            KindLabels(test.labels > 0, test.weights > 0),
            sigmoid(network(test.x)),
            np.tile(rates, (len(test.x), 1)),
        )

    def reasons(self, row: int, column: int) -> Reasons:
        """What a pair's score rests on."""
        data, features = self._data, self._features
        network = self._network(CASES[data.unseen[0][row], data.unseen[1][column]])
        x = features.at(self._inputs, np.array([row * data.shape[1] + column]))[0]
        slopes = network.slopes(x, self._baseline)
        inputs = [features.by_name[name] for name in self._inputs]
        links: ByAxis[dict[str, Floats]] = ByAxis({}, {})
        for feature, lift in zip(inputs, x * slopes, strict=True):
            if isinstance(feature, PairFeature) and feature.relation:
                terms, own = feature.product.terms(row, column), links[feature.product.axis]
                support = lift * ratio(terms, terms.sum())
                own[feature.relation] = own.get(feature.relation, 0) + support
        added = dict(zip(inputs, ((x - self._baseline) * slopes).tolist(), strict=True))
        return Reasons(float(network(self._baseline[None])[0, 0]), added, links)

    def to_bundle(self) -> Bundle:
        """Every network that scores links, trained now if it was not yet."""
        arrays = {"baseline": self._baseline}
        for case in CASES.values():
            arrays |= nest(case, self._network(case).arrays())
        return Bundle({"inputs": self._inputs}, arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle, data: Dataset, settings: Settings, seed: int) -> Self:
        model = cls(settings, seed)
        model._show(data)
        model._inputs, model._baseline = (
            bundle.facts["inputs"],
            bundle.arrays["baseline"],
        )
        model._networks = {case: Network(**unnest(case, bundle.arrays)) for case in CASES.values()}
        return model

    def _show(self, data: Dataset) -> None:
        self._data, self._cells = data, (data.shape[0] ** 2 + data.shape[1] ** 2) // 2 + 1
        for name in ("_background", "_features", "_kind_examples"):  # of an earlier fit
            vars(self).pop(name, None)
        self._inputs = []

    @cached_property
    def _background(self) -> Background:
        return self._background_of(self._data)

    def _background_of(self, data: Dataset) -> Background:
        needed = {name.partition(":")[2].removesuffix(".size") for name in self._inputs}
        return Background(data, self.settings.without, needed)

    @cached_property
    def _features(self) -> Features:
        return Features(self._data, self._background, self.settings.without)

    def _rng(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that networks can be needed in any order."""
        return np.random.default_rng([self.seed, *purpose.encode()])

    def _network(self, case: str) -> Network:
        if case not in self._networks:
            self._networks[case] = self._learn_case(case, self._rng(case))
        return self._networks[case]

    def _learn_case(self, case: str, rng: np.random.Generator) -> Network:
        data, settings = self._data, self.settings
        sides = next(sides for sides, name in CASES.items() if name == case)
        if any(sides):
            scheme = episodes.hiding_labels(data, sides, 3 if all(sides) else 5, rng)
            return self._learn(scheme, settings.unseen_decay, rng, brief=True) or self._network(
                CASES[False, False]
            )
        hiding = self._learn(episodes.hiding_pairs(data, settings.parts, rng), settings.decay, rng)
        assert hiding, "a dataset with a pair gives a episode"
        share = settings.forecast_share
        forecast = (
            self._learn(episodes.looking_ahead(data), settings.forecast_decay, rng, brief=True)
            if share
            else None
        )
        return blend([hiding, forecast], [1 - share, share]) if forecast else hiding

    def _learn(
        self, scheme: Iterable[Episode], decay: float, rng: np.random.Generator, brief: bool = False
    ) -> Network | None:
        def examples(task: tuple[Episode, np.random.Generator]) -> Examples:
            pairs, labels, offsets = task[0].draw(task[1])
            x = Features(task[0].shown, self._background, self.settings.without).at(
                self._inputs, pairs
            )
            return Examples(x, labels[:, None], np.ones((len(x), 1), np.float32), offsets[:, None])

        tasks = [(episode, rng.spawn(1)[0]) for episode in scheme]
        parts = side_by_side(examples, tasks, self._cells)
        # Starting from popularity, the networks fall back on it where the data is thin.
        start = np.array(
            [[name.endswith(":popularity.degree")] for name in self._inputs], np.float32
        )
        return self._train(Examples.joined(parts), decay, rng, start, brief) if parts else None

    @cached_property
    def _kind_examples(self) -> tuple[list[str], Examples]:
        """The names of the features for kinds, now added to ours, and examples of hidden pairs."""
        add_kind_features(self._features)
        names, labels = self._features.names, kind_labels(self._data)

        def examples(episode: Episode) -> Examples:
            features = Features(episode.shown, self._background, self.settings.without)
            add_kind_features(features)
            own = labels.of(episode.positives)
            holds, judged = own.holds.astype(np.float32), own.judged.astype(np.float32)
            x = features.at(names, episode.positives)
            return Examples(x, holds, judged, np.zeros_like(holds))

        scheme = episodes.hiding_pairs(self._data, self.settings.parts, self._rng("kind lessons"))
        return names, Examples.joined(side_by_side(examples, list(scheme), 3 * self._cells))

    def _train(
        self,
        examples: Examples,
        decay: float,
        rng: np.random.Generator,
        start: Floats | None = None,
        brief: bool = True,
    ) -> Network:
        """A strongly decayed network settles sooner and varies less, so its training is `brief`."""
        settings = self.settings
        members, steps = (-(-count // (1 + brief)) for count in (settings.members, settings.steps))
        if start is None:
            start = np.zeros((examples.x.shape[1], examples.labels.shape[1]), np.float32)
        return train(
            examples,
            start,
            width=settings.width,
            members=members,
            steps=steps,
            decay=decay,
            rng=rng,
        )
