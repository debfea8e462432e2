"""miRCancer: miRNAs found higher or lower in a cancer. It gives titles, and no PMIDs."""

from collections.abc import Iterator

from mirlink.sources.listings import Database
from mirlink.sources.reports import Report


class Mircancer(Database):
    def read_reports(self) -> Iterator[Report]:
        for mirna, disease, *_ in self.rows(encoding="cp1252")[1:]:
            yield Report(mirna, disease)
