"""Tell a table's titles, header and data apart, and what a header means."""

import re
from collections import Counter

from mirlink.names.mirna import looks_like_mirna

# Headers by meaning, best first, without case, spaces or punctuation.
HEADERS = {
    "mirna": "mirna mir microrna mirnas mirs micrornas mirnaid mirid mirnaname mirname micrornaname"
    " maturemirna mirbaseid mirbase".split(),
    "disease": "disease diseases diseasename cancer cancertype condition phenotype"
    " diseaseid".split(),
    "pmid": "pmid pubmedid pubmed pmids".split(),
    "category": "category code".split(),
    "causal": "causality causal".split(),
    "description": ["description"],
    "label": "label association associated known".split(),
    "score": "score prediction probability".split(),
    "fold": ["fold"],
    "change": "log2foldchange logfc log2fc lfc avglog2fc logfoldchange foldchange fc".split(),
    "name": "name names id x input gene geneid symbol".split(),
}
KNOWN_HEADERS = {header for headers in HEADERS.values() for header in headers}
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_NO_NUMBER = ("", "NA", "NAN", "N/A", "#N/A", "-", "INF", "-INF")


def as_number(cell: str) -> float | None:
    """A cell's value, with a decimal point or comma, or None."""
    cell = cell.strip()
    return float(cell.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(cell) else None


def find_start(rows: list[list[str]], known_headers: set[str]) -> tuple[int, bool]:
    """The first row below any titles, and whether it is a header."""
    top = rows[:50]
    usual = Counter(map(extent, rows[:500][::-1])).most_common(1)[0][0]
    titles = [_is_title(row, usual) for row in top]
    named = []
    for index, row in enumerate(top):
        if is_header(row, known_headers):
            if not titles[index]:
                return index, True
            named.append(index)
        elif not titles[index] and any(map(_is_mirna_cell, row[:50])):
            break
    start = titles.index(False) if False in titles else 0
    if usual > 1 and _heads_values(rows[start], rows[start + 1 : start + 50]):
        return start, True
    return (named[-1], True) if named and named[-1] < start else (start, False)


def _is_title(row: list[str], usual_extent: int) -> bool:
    if row[0].startswith("# ") or (2 * extent(row) < usual_extent and not _is_mirna_cell(row[0])):
        return True
    return extent(row) == 1 < usual_extent and not _is_mirna_cell(row[0])


def _heads_values(first: list[str], below: list[list[str]]) -> bool:
    """An unfamiliar header shows as words above numbers, or as words above miRNA names."""
    shift = 1 if below and all(len(row) == len(first) + 1 for row in below) else 0
    for column, cell in enumerate(first[:50], shift):
        under = [row[column] for row in below if column < len(row) and row[column].strip()]
        is_word = as_number(cell) is None and cell.strip().upper() not in _NO_NUMBER
        if under and is_word and all(as_number(one) is not None for one in under):
            return True
    is_plain = not any(_is_mirna_cell(cell) or as_number(cell) is not None for cell in first)
    return is_plain and any(_is_mirna_cell(cell) for row in below for cell in row[:5])


def lacks_row_names(header: list[str], body: list[list[str]]) -> bool:
    """R gives row names no header. A stray separator in each row differs only in the names."""
    if (
        not header
        or any(len(row) != len(header) + 1 for row in body)
        or not any(row[-1] for row in body)
    ):
        return False
    return header_key(header[0]) not in HEADERS["mirna"] or any(
        _is_mirna_cell(row[1]) for row in body
    )


def is_header(row: list[str], known_headers: set[str]) -> bool:
    """A row that names a column, unless it is data, as `miR-21, cancer` is."""
    named = any(header_key(cell) in known_headers for cell in row[:50])
    return named and (
        sum(map(_is_mirna_cell, row[:50])) != 1 or header_key(row[0]) in HEADERS["disease"][:3]
    )


def _is_mirna_cell(cell: str) -> bool:
    return len(cell.split()) <= 3 and looks_like_mirna(cell)


def header_key(header: str) -> str:
    return re.sub(r"[\W_]", "", header).casefold()


def extent(row: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return end
