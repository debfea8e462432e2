"""One source of reports, or several together, as a dataset."""

from collections.abc import Sequence
from dataclasses import replace

from mirlink.data.dataset import Dataset
from mirlink.loading.assembly import assemble
from mirlink.loading.merging import with_pmids
from mirlink.sources.access import Sources, source_type


def read_literature(name: str, parts: Sequence[str], sources: Sources, keep_names: bool) -> Dataset:
    """Where two sources have one report, the earlier in `parts` gives its sentence."""
    chosen = [sources.get(source_type(part)) for part in parts]
    reports = with_pmids([report for source in chosen for report in source.reports])
    if not keep_names:
        reports = [report._replace(mirna=report.mirna.lower()) for report in reports]
    data = assemble(name, reports, sources, keep_names=keep_names)
    return replace(
        data,
        evidence_only=tuple(one for one in data.mirnas if not sources.mirnas.resolve(one).name),
        coverage=tuple(filter(None, (source.coverage() for source in chosen))),
        notes=tuple(note for source in chosen for note in source.notes),
    )
