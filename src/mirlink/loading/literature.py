"""One source of reports, or several together, as a dataset."""

from collections.abc import Sequence
from dataclasses import replace

from mirlink.data.dataset import Dataset
from mirlink.loading.assembly import assemble
from mirlink.sources.access import Sources, source_type
from mirlink.sources.reports import Report


def read_literature(name: str, parts: Sequence[str], sources: Sources, keep_names: bool) -> Dataset:
    reports: list[Report] = []
    for part in parts:
        # A later release repeats some entries, without their causality.
        earlier = {_identity(report) for report in reports}
        own = sources.get(source_type(part)).reports
        reports += [one for one in own if _identity(one) not in earlier]
    if not keep_names:
        reports = [report._replace(mirna=report.mirna.lower()) for report in reports]
    data = assemble(name, reports, sources, keep_names=keep_names)
    unresolved = tuple(label for label in data.mirnas if not sources.mirnas.resolve(label).name)
    return replace(data, evidence_only=unresolved)


def _identity(report: Report) -> tuple[object, ...]:
    return report.mirna.lower(), report.disease.lower(), report.pmid, report.category.lower()
