"""`evaluate_scores`: the metrics of `evaluate`, for a split that the user made."""

from collections.abc import Mapping, Sequence

import numpy as np

from mirlink.api.options import public
from mirlink.arrays import Bools
from mirlink.choices import TOP
from mirlink.data.dataset import Dataset
from mirlink.data.evidence import Evidence
from mirlink.errors import InputError
from mirlink.evaluation.comparison import Evaluation
from mirlink.evaluation.contest import Measures, run_contest
from mirlink.evaluation.lineup import BASELINE
from mirlink.evaluation.runner import Runner
from mirlink.evaluation.scores import Matrix, OutsideScores, dense, per_fold
from mirlink.evaluation.splits import Fold, Split, with_samples
from mirlink.models.registry import ModelSpec

_OWN_SPLIT_NOTE = "The split is your own: every pair of `test` is judged, twins or not."


@public
def evaluate_scores(
    scores: Matrix | Mapping[str, Matrix],
    *,
    train: Matrix,
    test: Matrix,
    k: int | Sequence[int] = TOP,
    metrics: str | Sequence[str] | None = None,
    seed: int = 0,
) -> Evaluation:
    """Judge a matrix of scores on your own training and test pairs, beside popularity.

    All matrices have a row for each miRNA and a column for each disease, in one order. They may be
    arrays or sparse matrices. DataFrames must all have the same labels. For several folds of the
    same pairs, give a list of matrices in each place.

    Parameters
    ----------
    scores
        A score for every pair; higher is more likely. A dict names several models' scores.
    train
        1 for each pair that the model was fitted on, and 0 elsewhere. These are not ranked.
    test
        1 for each held-out pair. These are ranked against the pairs that are in neither matrix.
    k
        How many of a disease's best pairs recall and NDCG look at. One number, or several.
    metrics
        The metrics to print, to write as Markdown or LaTeX, and to give intervals for.
    seed
        The seed of the unknown pairs that are sampled for the balanced metrics.

    Returns
    -------
    Evaluation
        As from `evaluate`, with its `intervals` and `differences`.

    Examples
    --------
    >>> import mirlink
    >>> train, test = [[1, 0], [0, 1], [0, 0]], [[0, 0], [1, 0], [0, 0]]
    >>> scores = [[0.9, 0.1], [0.5, 0.8], [0.6, 0.2]]
    >>> row, popularity = mirlink.evaluate_scores(scores, train=train, test=test)
    >>> round(row["auc"], 2), row["mrr"]
    (0.67, 0.5)
    """
    measures = Measures.of(k, metrics)
    named = scores if isinstance(scores, Mapping) else {"scores": scores}
    given = {name: per_fold(own) for name, own in named.items()}
    trains, tests = per_fold(train), per_fold(test)
    _check_same_labels([*trains, *tests, *(one for own in given.values() for one in own)])
    split = _own_split(trains, tests, np.random.default_rng(seed))
    outside = [
        OutsideScores.of(name, [dense(one, f'"{name}"', split.data.shape) for one in own], split)
        for name, own in given.items()
    ]
    baseline = {BASELINE: ModelSpec.of(BASELINE)}
    return run_contest(
        split, baseline, Runner(1), measures, outside=outside, notes=[_OWN_SPLIT_NOTE], seed=seed
    )


def _own_split(trains: list[Matrix], tests: list[Matrix], rng: np.random.Generator) -> Split:
    if not trains or len(trains) != len(tests):
        raise InputError(f"`train` has {len(trains)} matrices, and `test` has {len(tests)}.")
    shape = dense(trains[0], "`train`").shape
    folds, known = [], None
    for number, matrices in enumerate(zip(trains, tests, strict=True), 1):
        train, test = _marks(matrices[0], "`train`", shape), _marks(matrices[1], "`test`", shape)
        if (both := train & test).any():
            raise InputError(
                f"{both.sum():,} pairs of fold {number} are in both `train` and `test`. "
                "Remove the test pairs before fitting."
            )
        if known is not None and not np.array_equal(known, train | test):
            raise InputError(f"Folds 1 and {number} split different pairs. Judge them one by one.")
        known = train | test
        folds.append(Fold(np.flatnonzero(test)))
    assert known is not None
    mirnas, diseases = (
        tuple(f"{word} {index}" for index in range(size))
        for word, size in zip(("row", "column"), shape, strict=True)
    )
    split = Split("pairs", Dataset("arrays", mirnas, diseases, Evidence.of(*known.nonzero())), ())
    return Split("pairs", split.data, tuple(with_samples(split, fold, rng) for fold in folds))


def _marks(matrix: Matrix, what: str, shape: tuple[int, ...]) -> Bools:
    values = dense(matrix, what, shape)
    if (others := values[(values != 0) & (values != 1)]).size:
        raise InputError(f"{what} holds {others[0]:g}. It must hold only 0 and 1.")
    return values.astype(bool)


def _check_same_labels(matrices: Sequence[Matrix]) -> None:
    labels = {(*one.index, None, *one.columns) for one in matrices if hasattr(one, "columns")}
    if len(labels) > 1:
        raise InputError(
            "The DataFrames differ in their labels or in the order of them. "
            "Align them first, as with scores.reindex_like(train)."
        )
