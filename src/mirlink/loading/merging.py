"""Make one paper of what several sources say about it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mirlink.sources.reports import Report

_LEAST_TITLE = 30  # letters; a shorter sentence, such as "downregulated", is no title


class Row(NamedTuple):
    """A row of `Evidence`."""

    mirna: int
    disease: int
    pmid: int
    causal: int
    category: str
    description: str
    reported_as: str
    date: int
    direction: int
    sample: str
    arm: str
    title: str
    source: str


def with_pmids(reports: Sequence[Report]) -> list[Report]:
    """Give a report that has only a title the PMID under which another source quotes that title."""
    titles = {report.title: _letters(report.title) for report in reports if report.title}
    if not titles:
        return list(reports)
    quoted = {report.description: report.pmid for report in reports if report.pmid}
    pmids = {
        key: pmid for text, pmid in quoted.items() if len(key := _letters(text)) > _LEAST_TITLE
    }
    return [
        report._replace(pmid=pmid, date=pmid)
        if report.title and not report.pmid and (pmid := pmids.get(titles[report.title]))
        else report
        for report in reports
    ]


def merged(rows: Iterable[Row]) -> list[Row]:
    """Rows without repeats. One that another source has too joins that source's row.

    Sorted, so that the order of a file's rows changes nothing.
    """
    by_paper: dict[tuple[int, int, int | str], list[Row]] = {}
    for row in dict.fromkeys(rows):
        kept = by_paper.setdefault((row.mirna, row.disease, row.pmid or _letters(row.title)), [])
        for index, other in enumerate(kept):
            if row.source not in other.source and _agree(other, row):
                kept[index] = _joined(other, row)
                break
        else:
            kept.append(row)
    return sorted(row for kept in by_paper.values() for row in kept)


def _agree(first: Row, second: Row) -> bool:
    said = ((row.category, row.direction, row.sample, row.arm) for row in (first, second))
    return all(ours == theirs or not (ours and theirs) for ours, theirs in zip(*said, strict=True))


def _joined(first: Row, second: Row) -> Row:
    """The first, with what only the second says."""
    filled = Row._make(ours or theirs for ours, theirs in zip(first, second, strict=True))
    return filled._replace(
        causal=max(first.causal, second.causal),
        date=min(first.date, second.date),
        source=f"{first.source}; {second.source}",
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()
