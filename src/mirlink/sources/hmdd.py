"""What HMDD's releases have in common."""

import re

from mirlink.sources.reports import Report


def hmdd_report(
    mirna: str, disease: str, pmid: str, sentence: str, category: str = "", causal: int = -1
) -> Report:
    digits = re.search(r"\d{1,9}", pmid)
    return Report(mirna, disease, int(digits[0]) if digits else 0, causal, category, sentence)
