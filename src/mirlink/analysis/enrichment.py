"""Diseases that are over-represented in a list of miRNAs.

Famous miRNAs are known for everything. So the default test compares a list only with lists whose
miRNAs are as well studied: an exact hypergeometric test within strata of like degree.
"""

from collections.abc import Sequence

import numpy as np

from mirlink.analysis.lists import unplaced_notes
from mirlink.arrays import Bools, Floats, Ints
from mirlink.data.dataset import Dataset
from mirlink.data.lookup import Labels
from mirlink.errors import InputError, require_choice
from mirlink.results.provenance import provenance
from mirlink.results.result import Result

TESTS = ("matched", "hypergeometric")
LEAST_SET = 5
STRATUM_SIZE = 12


def enrich_list(
    labels: Labels,
    data: Dataset,
    members: Bools,
    names: Sequence[str],
    background: Sequence[str] | None,
    test: str,
) -> Result:
    """`members` marks each disease's miRNAs: those known for it or for a subtype."""
    require_choice("test", test, TESTS)
    listed = labels.marks(names)
    notes = [*data.notes, *unplaced_notes("the list", names, labels, "left out")]
    if not listed.any():
        raise InputError(
            f"No name of the list is a miRNA of {data.name}. " + " ".join(notes[len(data.notes) :])
        )
    universe = data.is_candidate
    if background is not None:
        universe = labels.marks(background)
        notes += unplaced_notes("the background", background, labels, "left out")
        if outside := int((listed & ~universe).sum()):
            notes.append(
                f"{outside:,} miRNAs of the list were not in the background, and were added to it."
            )
        universe = universe | listed
    if listed.sum() == universe.sum():
        raise InputError(
            "The list is the whole background, so nothing can stand out. List only your hits."
        )
    sets, chosen = members[universe], listed[universe]
    columns = np.flatnonzero(sets.sum(axis=0) >= LEAST_SET)
    sets = sets[:, columns]
    strata = (
        degree_strata(data.degrees[0][universe]) if test == "matched" else np.zeros(len(sets), int)
    )
    overlap = sets[chosen].sum(axis=0)
    expected, p_values = stratified_test(sets, chosen, strata)
    order = np.lexsort((expected - overlap, p_values))
    mirnas = np.array(data.mirnas, object)[listed]
    notes.append(
        f"{listed.sum():,} miRNAs against a background of {universe.sum():,}, "
        f"over {len(columns):,} diseases; {test} test."
    )
    return Result(
        {
            "disease": [data.diseases[column] for column in columns[order]],
            "overlap": overlap[order],
            "expected": expected[order],
            "fold_enrichment": (overlap / np.where(expected > 0, expected, np.nan))[order],
            "p_value": p_values[order],
            "fdr": benjamini_hochberg(p_values)[order],
            "set_size": sets.sum(axis=0)[order],
            "mirnas": ["; ".join(mirnas[own]) for own in sets[chosen].T[order]],
        },
        provenance(data.name, data.checksums, test=test),
        notes,
        ("disease", "overlap", "expected", "fold_enrichment", "p_value", "fdr", "set_size"),
    )


def degree_strata(degrees: Ints) -> Ints:
    """Runs of about `STRATUM_SIZE` miRNAs by falling degree. Equal degrees stay together."""
    return np.searchsorted(np.sort(-degrees), -degrees) // STRATUM_SIZE


def stratified_test(sets: Bools, chosen: Bools, strata: Ints) -> tuple[Floats, Floats]:
    """For each column: the expected overlap, and the chance of one at least as large as seen,
    if each stratum's share of the list were drawn from it at random."""
    overlap = sets[chosen].sum(axis=0)
    log_factorials = np.r_[0, np.cumsum(np.log(np.arange(1, len(sets) + 1)))]

    def log_choose(n: Ints, k: Ints) -> Floats:
        possible = (k >= 0) & (k <= n)
        return np.where(
            possible,
            log_factorials[n] - log_factorials[k * possible] - log_factorials[(n - k) * possible],
            -np.inf,
        )

    # tails[t] is the chance of an overlap of t or more, from the strata so far.
    tails = np.zeros((overlap.max(initial=0) + 1, sets.shape[1]))
    tails[0], expected = 1, np.zeros(sets.shape[1])
    for stratum in np.unique(strata[chosen]):
        inside = strata == stratum
        size, drawn, marked = inside.sum(), chosen[inside].sum(), sets[inside].sum(axis=0)
        expected += drawn * marked / size
        counts = np.arange(min(drawn, marked.max(initial=0)) + 1)[:, None]
        chances = np.exp(
            log_choose(marked, counts)
            + log_choose(size - marked, drawn - counts)
            - log_choose(size, drawn)
        )
        before = np.vstack([np.ones((len(counts), sets.shape[1])), tails])
        tails = np.zeros_like(tails)
        for count, chance in enumerate(chances):
            tails += chance * before[len(counts) - count :][: len(tails)]
    return expected, np.minimum(tails[overlap, np.arange(len(overlap))], 1)


def benjamini_hochberg(p_values: Floats) -> Floats:
    order = np.argsort(p_values)[::-1]
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(
        p_values[order] * len(order) / np.arange(len(order), 0, -1)
    )
    return adjusted
