"""HMDD, the Human microRNA Disease Database (Cui lab), release 4.0."""

from collections.abc import Iterator

from mirlink.sources.base import Source
from mirlink.sources.hmdd import hmdd_report
from mirlink.sources.reports import Report


class Hmdd4(Source):
    def read_reports(self) -> Iterator[Report]:
        for row in self.rows()[1:]:
            if len(row) >= 4 and row[2].strip() and row[3].strip():
                category, pmid, mirna, disease, *sentence = row
                yield hmdd_report(mirna, disease, pmid, " ".join(sentence), category)
