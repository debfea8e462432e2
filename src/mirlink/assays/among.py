"""A user's own list of miRNAs, as the only ones that a shortlist may hold."""

from collections.abc import Sequence

from mirlink.analysis.lists import unplaced_notes
from mirlink.data.dataset import Dataset
from mirlink.data.lookup import Labels
from mirlink.errors import InputError


def place(names: Sequence[str], data: Dataset) -> tuple[dict[int, set[str]], list[str]]:
    """The rows in miRBase, each with the arms that were named; and notes on the other names."""
    vocabulary = data.sources.mirnas
    rows = {name: row for row, name in enumerate(vocabulary.all)}
    placed: dict[int, set[str]] = {}
    for name in dict.fromkeys(names):
        if (found := vocabulary.resolve(name)).name:
            placed.setdefault(rows[found.name], set()).update(filter(None, [found.mature]))
    every = Labels.mirnas(data.extended(Labels.mirnas(data).missing(names)))
    notes = unplaced_notes("`among`", names, every, "left out")
    if not placed:
        raise InputError(" ".join(["No name of `among` is a human miRNA of miRBase.", *notes]))
    return placed, notes
