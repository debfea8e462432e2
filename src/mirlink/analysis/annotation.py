"""Add what is known and predicted for one disease to a user's table of miRNAs."""

import functools
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from mirlink.analysis import pairs
from mirlink.analysis.predictor import Predictor
from mirlink.analysis.resolving import resolutions
from mirlink.names.resolution import Resolution
from mirlink.results.result import Result
from mirlink.tables.headers import as_number, header_key
from mirlink.tables.mirnas import some
from mirlink.tables.table import Table

ARM_NOTE = "HMDD does not tell the -5p arm from the -3p: both arms of a miRNA get the same answer."
_SHOWN = ("mirna", "status", "score", "hit_rate", "papers", "reported_direction", "agrees", "note")


def annotate_table(predictor: Predictor, table: Table, column: int, disease: str) -> Result:
    names = table.cells(column)
    predictor = predictor.including(diseases=[disease])
    place = predictor.diseases.require(disease)[0]
    predictor = predictor.including(names)
    data, labels = predictor.data, predictor.mirnas

    @functools.cache
    def row_of(name: str) -> int:
        """Of several loci that one name stands for, the best known. -1 if there is none."""
        rows = labels.find_candidates(name)
        return max(
            rows,
            key=lambda row: (predictor.statuses[row, place], predictor.scores[row, place]),
            default=-1,
        )

    def resolve(name: str) -> Resolution:
        found = labels.resolve(name)
        if row_of(name) >= 0:
            return Resolution(data.mirnas[row_of(name)], "found", note=found.note)
        # A model that ranks only its own labels has no score for other miRNAs.
        return Resolution(found.name, "new", note=f"not in {data.name}") if found.name else found

    rows = np.array([row_of(name) for name in names])
    described = Result(pairs.describe(predictor, np.maximum(rows, 0), np.full_like(rows, place)))
    meanings = resolutions(names, resolve, labels.suggest)
    added: dict[str, list[Any]] = {"mirna": [meaning["name"] for meaning in meanings], "status": []}
    for name in described.columns:
        added[name] = [
            value if row >= 0 else None for row, value in zip(rows, described[name], strict=True)
        ]
    added["status"] = [
        status or meaning["match"]
        for status, meaning in zip(added["status"], meanings, strict=True)
    ]
    change = table.find("change")
    if change is not None and "reported_direction" in added:
        added["agrees"] = _agreement(table, change, added["reported_direction"])
    added |= {
        "suggestions": [one["suggestions"] for one in meanings],
        "note": [one["note"] for one in meanings],
    }

    header = table.header or [
        "input" if index == column else f"column_{index + 1}" for index in range(table.width)
    ]
    keys = _distinct(
        [
            *(
                one or ("input" if index == column else "unnamed")
                for index, one in enumerate(header)
            ),
            *(f"mirlink_{name}" for name in added),
        ]
    )
    own = [[row[index] for row in table.rows] for index in range(table.width)]
    ours = dict(zip(added, keys[table.width :], strict=True))
    notes = [
        *data.notes,
        _summary(added["status"], names, data.diseases[place]),
        *[ARM_NOTE] * data.name.startswith("hmdd"),
    ]
    if data.unseen[1][place]:
        notes.append(pairs.UNSEEN_NOTE.format(data.diseases[place], data.name))
    return Result(
        dict(zip(keys, [*own, *added.values()], strict=True)),
        predictor.provenance
        | {
            "disease": data.diseases[place],
            "fold_change": None if change is None else keys[change],
        },
        notes,
        [*keys[: table.width], *(ours[name] for name in _SHOWN if name in ours)],
        header,
        table.decimal_comma,
    )


def _agreement(table: Table, column: int, directions: list[str | None]) -> list[bool | None]:
    """Whether the user's fold change goes the way that most papers report."""
    changes = [as_number(cell) for cell in table.cells(column)]
    is_ratio = (
        "log" not in header_key(table.header[column]) and header_key(table.header[column]) != "lfc"
    )
    unchanged = 1 if is_ratio and all(change is None or change >= 0 for change in changes) else 0
    return [
        None
        if change in (None, unchanged) or direction not in ("up", "down")
        else ((change or 0) > unchanged) == (direction == "up")
        for change, direction in zip(changes, directions, strict=True)
    ]


def _distinct(names: Iterable[str]) -> list[str]:
    used: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for name in names:
        key = name
        while key in used:
            repeats[name] += 1
            key = f"{name}_{repeats[name] + 1}"
        used[key] = None
    return list(used)


def _summary(statuses: list[str], names: list[str], disease: str) -> str:
    counts = Counter(statuses)
    tally = ", ".join(
        f"{counts[status]:,} {status}"
        for status in ("known", "implied", "new", "ambiguous", "unknown")
    )
    failed = [
        name or "(blank)"
        for name, status in zip(names, statuses, strict=True)
        if status in ("ambiguous", "unknown")
    ]
    return f"{len(names):,} rows for {disease}: {tally}." + (
        f" Not resolved: {some(list(dict.fromkeys(failed)))}." if failed else ""
    )
