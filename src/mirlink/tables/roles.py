"""What a column of a differential-expression table measures, from its header and its values."""

import math
import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

from mirlink.tables.headers import header_key
from mirlink.tables.kinds import Kind, as_measurement, kind_of
from mirlink.tables.table import Table


class Role(Enum):
    LOG_CHANGE = auto()
    RATIO = auto()
    ADJUSTED_P = auto()
    P = auto()
    DIRECTION = auto()
    COUNT = auto()
    STATISTIC = auto()
    """Any other number that is surely no level of expression."""
    UNNAMED = auto()
    """Numbers under a header that says nothing, such as a sample's name."""


@dataclass(frozen=True)
class Column:
    index: int
    role: Role
    label: str = ""
    """What the header says besides the role: `TvsN` of `TvsN.logFC`."""


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words of a header, in which `~` is any punctuation, and a capital starts a word."""
    spelled = pattern.replace("~", r"[\W_]*")
    return re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{spelled})(?![a-z])")


_P = r"(?:p~val(?:ue)?s?|(?<!\d)p(?!\d))"
_MINUS_LOG = r"(?:(?:neg|minus)?~log~(?:10)?~)?"
_ADJUSTED = r"(?:adj(?:ust(?:ed)?)?|corr(?:ected)?|fdr|bh|bonferroni|holm)"
_CHANGE = r"(?:fold~(?:changes?|regulation|difference)?|fc|ratio)"
# In the order in which they count: the first that a header holds gives its role.
_HEADERS = {
    Role.ADJUSTED_P: _words(
        rf"{_MINUS_LOG}(?:(?:{_ADJUSTED}~)+{_P}|{_P}(?:~{_ADJUSTED})+|q~val(?:ue)?s?|q$|fdr|fwer"
        r"|false~discovery~rate|bonferroni|benjamini\w*(?:~hochberg)?|bh)"
    ),
    Role.P: _words(rf"{_MINUS_LOG}(?:raw~)?{_P}"),
    Role.LOG_CHANGE: _words(
        rf"(?:avg~)?(?:(?:log|ln)~(?:2|10)?~{_CHANGE}|{_CHANGE}~log~(?:2|10)?|l2?fc)"
    ),
    Role.RATIO: _words(rf"{_CHANGE}|rq|2~(?:dd|δδ)c[tq]"),
    Role.COUNT: _words(r"(?:base~mean|counts?|reads?|[rct]pm|[rf]pkm|umis?)"),
    Role.STATISTIC: _words(
        r"rank|index|no|number|score|start|end|length|chr\w*|cluster|group|stat\w*|sig\w*|flag"
        r"|(?:delta|[dδ]+)?~c[tq]|unnamed|id|log\w*|causal|pmid|year"
    ),
}
_SPREAD = _words(r"se|sd|sem|std\w*|ci|rank|(?:hazard|odds|likelihood)~ratio")
_UP = re.compile(r"(?i)(up|over|increased?|higher|high|induced|↑|上调)(\W?(regulat|express)\w+)?")
_DOWN = re.compile(
    r"(?i)(down|under|decreased?|lower|low|repressed|reduced|↓|下调)(\W?(regulat|express)\w+)?"
)
_SIGNS = (("+", "-"), ("1", "-1"), ("+1", "-1"), ("u", "d"))
_DIRECTION = _words(r"regulat(?:ion|ed)|direction|up~(?:or~)?down|trend")
_NOT_THE_CHANGE = re.compile(r"(?i)strand|confiden|literature|report|publish|quality|abundan")


def direction_of(cell: str) -> int:
    """+1 for words such as `up` or `Up-regulated miRNAs`, -1 for their opposites, or else 0."""
    plain = unicodedata.normalize("NFKC", cell).strip(" .*") if len(cell) < 60 else ""
    first = re.split(r"[\s_]", plain, maxsplit=1)[0]
    return bool(_UP.fullmatch(first)) - bool(_DOWN.fullmatch(first))


def stated_directions(cells: list[str]) -> list[int]:
    """A column of directions. Signs count only in pairs, since `-` alone marks a missing value."""
    signs = {cell: direction_of(cell) for cell in set(cells)}
    marks = {cell: cell.strip().lower().replace("−", "-") for cell in signs}
    for up, down in _SIGNS:
        if {up, down} <= set(marks.values()):
            signs |= {cell: (mark == up) - (mark == down) for cell, mark in marks.items()}
    return [signs[cell] for cell in cells]


def classify(table: Table, names: int) -> list[Column]:
    """The columns that have a role. `names` is that of the miRNAs."""
    found = (_classified(table, index) for index in range(table.width) if index != names)
    return [column for column in found if column]


def is_minus_log(header: str) -> bool:
    """Whether a column of p-values holds their logarithms, as `-log10(FDR)` does."""
    return bool(re.search(r"(?i)log[\W_]*(10)?[\W_]*(p|q|fdr|adj)", header))


def _classified(table: Table, index: int) -> Column | None:
    header = unicodedata.normalize("NFKC", table.header[index][:200]) if table.header else ""
    cells = table.samples[index]
    is_worded = table.kinds[index] is Kind.WORDS
    if not _NOT_THE_CHANGE.search(header) and (
        (is_worded and _holds_directions(cells))
        or (_DIRECTION.search(header) and any(stated_directions(cells)))
    ):
        return Column(index, Role.DIRECTION, _trimmed(_DIRECTION.sub(" ", header)))
    values = [value for value in map(as_measurement, cells) if not math.isnan(value)]
    if table.kinds[index] is Kind.MIRNA or (is_worded and not values):
        return None
    for role, words in _HEADERS.items():
        if (found := words.search(header)) and _suits(role, header, values):
            return Column(index, role, _trimmed(header.replace(found[0], " ", 1)))
    is_row_number = bool(table.header) and not header_key(header)
    is_level = values and not is_worded and not is_row_number and not _SPREAD.search(header)
    return Column(index, Role.UNNAMED if is_level else Role.STATISTIC)


def _suits(role: Role, header: str, values: list[float]) -> bool:
    if role in (Role.ADJUSTED_P, Role.P):
        return all(0 <= value <= 1 or is_minus_log(header) for value in values)
    if role is Role.COUNT:
        return "log" not in header.lower()
    return role is Role.STATISTIC or not _SPREAD.search(header)


def _holds_directions(cells: list[str]) -> bool:
    """Besides up and down, such a column has at most one word, for the rows without a change."""
    words = {cell.strip().lower() for cell in cells if kind_of(cell) is not Kind.MISSING}
    others = {word for word in words if not direction_of(word)}
    levels = {"high", "low"}  # these alone tell a level of expression
    return len(others) <= 1 and bool(words - others - levels)


def _trimmed(label: str) -> str:
    return " ".join(re.sub(r"^[\W_]+|[\W_]+$", "", label).split())
