"""What a public source is to the rest of mirlink."""

import csv
import gzip
import io
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from mirlink.sources.catalogue import Entry, entries
from mirlink.sources.coverage import Coverage, latest
from mirlink.sources.features import Feature, Group, Labelled
from mirlink.sources.findings import Finding, Pair
from mirlink.sources.reports import Report, end_of
from mirlink.storage.bundle import Bundle

if TYPE_CHECKING:
    from mirlink.sources.access import Sources

Value = TypeVar("Value")
Owner = TypeVar("Owner", bound="Source")


class Source:
    """Subclass this in a module of its own, with a TOML file of the same name beside it.

    A source gives any of `read_reports`, `features` and `findings`. It reads its files through
    `content` or `rows`, which is how mirlink knows to cite it. What it hands out leaves out all
    that is dated from `sources.cutoff_pmid` on.
    """

    group: ClassVar[Group | None] = None
    """Of its features."""
    is_dated: ClassVar[bool] = True
    """Whether its features can change with the cut-off."""
    notes: tuple[str, ...] = ()
    """What the user should know about its reports, once they are read."""

    def __init__(self, sources: "Sources") -> None:
        self.sources = sources

    @classmethod
    def entry(cls) -> Entry:
        return next(entry for entry in entries().values() if entry.module == cls.__module__)

    @classmethod
    def has_associations(cls) -> bool:
        """Whether a dataset can be made of it."""
        return cls.read_reports is not Source.read_reports

    def content(self, path: str = "") -> bytes:
        """The unpacked bytes of a file (default: the first). Simulated data has none."""
        path = path or self.entry().paths[0]
        content = self.sources.read(path)
        return gzip.decompress(content) if path.endswith(".gz") else content

    def rows(
        self, path: str = "", delimiter: str = "\t", encoding: str = "utf-8-sig"
    ) -> list[list[str]]:
        """The filled rows of a text file, or of a workbook's first sheet."""
        content = self.content(path)
        if content.startswith(b"PK"):
            return _first_sheet(content)
        text = io.StringIO(content.decode(encoding, errors="replace"), newline="")
        rows = csv.reader(text, delimiter=delimiter, quotechar=None if delimiter == "\t" else '"')
        return [row for row in rows if any(row)]

    def read_reports(self) -> Iterable[Report]:
        """The source's rows, if it is a part of the literature."""
        return ()

    @cached_property
    def reports(self) -> list[Report]:
        """Those rows, signed and dated. Without a PMID or a date, one dates from the release."""
        title, release = self.entry().title, end_of(self.entry().year)
        dated = (
            report._replace(source=title, date=report.pmid or report.date or release)
            for report in self.read_reports()
        )
        return [report for report in dated if self.sources.admits(report.date)]

    def coverage(self) -> Coverage | None:
        """How far its reports follow the literature: by default, on everything, to their end."""
        return Coverage(latest([report.pmid for report in self.reports]), self.entry().year)

    def features(self, labels: Labelled) -> Iterable[Feature]:
        return ()

    def findings(self, pair: Pair) -> Iterable[Finding]:
        return ()


def parsed(read: Callable[[Owner], Value]) -> "cached_property[Value]":
    """A property that is worked out once for a cache, and loaded once in a process.

    Its value is a `Bundle` or anything that JSON holds. It is shared between cut-offs, so `read`
    sees no cut-off: keep it private, and cut what is handed out.
    """

    @wraps(read)
    def load(source: Owner) -> Value:
        def build(sources: "Sources") -> Bundle:
            value = read(sources.get(type(source)))
            return value if isinstance(value, Bundle) else Bundle({"__value__": value})

        bundle = source.sources.parsed(f"{source.entry().name}-{read.__name__.strip('_')}", build)
        return cast(Value, bundle.facts.get("__value__", bundle))

    return cached_property(load)


def _first_sheet(content: bytes) -> list[list[str]]:
    from python_calamine import CalamineWorkbook

    def text(cell: Any) -> str:
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = workbook.get_sheet_by_index(0, load_merged_cells=False)
    return [list(map(text, row)) for row in sheet.to_python() if any(row)]
