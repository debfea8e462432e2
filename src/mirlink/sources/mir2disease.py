"""miR2Disease: early reports, with a title and a year, and no PMIDs."""

from collections.abc import Iterator

from mirlink.sources.listings import Database
from mirlink.sources.reports import Report


class Mir2disease(Database):
    def read_reports(self) -> Iterator[Report]:
        for row in self.rows(encoding="cp1252"):
            if len(row) > 1:
                yield Report(row[0], row[1])
