"""Why a pair has its score: the papers, the model's reasons, and the known links behind them."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from mirlink.analysis import pairs
from mirlink.analysis.predictor import Predictor
from mirlink.arrays import Floats
from mirlink.data.dataset import Dataset
from mirlink.results.formats import readable
from mirlink.results.result import Result
from mirlink.similarity.views import view
from mirlink.sources.findings import Pair

if TYPE_CHECKING:
    from mirlink.models.ensemble.model import Reasons

Support: TypeAlias = list[dict[str, Floats]]
"""By relation, what each other miRNA's link lends to a pair; then each other disease's."""

MOST_LINKS = 8

SECTIONS = {
    "paper": "Papers on this pair",
    "subtype_paper": "Papers on a subtype of the disease",
    "stem_paper": "Papers that name only the miRNA's family",
    "contribution": "What the score rests on (log-odds, against an average pair)",
    "related_disease": "Related diseases where this miRNA is known",
    "related_mirna": "Related miRNAs known for this disease",
    "shared_gene": "Targets of this miRNA that are genes of this disease",
    "database": "Other databases, which the model does not see",
}
_COLUMNS = ("section", "item", "value", "detail", "category", "causal", "pmids", "url")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Explanation(Result):
    """A row for each finding, by `section`. `pair` is the pair's row as `predict` gives it."""

    pair: Mapping[str, Any]

    def section(self, name: str) -> list[dict[str, Any]]:
        return [row for row in self if row["section"] == name]

    def metadata(self) -> dict[str, Any]:
        return {"pair": self.pair, **super().metadata()}

    def __str__(self) -> str:
        facts = [
            f"{name} {readable(value)}"
            for name, value in self.pair.items()
            if name not in ("mirna", "disease", "status") and value
        ]
        lines = [
            f"{self.pair['mirna']} and {self.pair['disease']}: {self.pair['status']}",
            ", ".join(facts),
        ]
        for name, title in SECTIONS.items():
            if rows := self.section(name):
                lines += ["", title, *(line for row in rows for line in _lines(row))]
        return "\n".join(lines)

    __repr__ = __str__


def explain_pair(predictor: Predictor, mirna: str, disease: str) -> Explanation:
    predictor = predictor.including([mirna], [disease])
    data, column = predictor.data, predictor.diseases.require(disease)[0]
    rows = predictor.mirnas.require(mirna)
    row = max(
        rows, key=lambda one: (predictor.statuses[one, column], predictor.scores[one, column])
    )
    (described,) = Result(pairs.describe(predictor, np.array([row]), np.array([column])))
    pair = {"mirna": data.mirnas[row], "disease": data.diseases[column], **described}
    findings = [
        {
            "section": "pair",
            "item": f"{pair['mirna']}; {pair['disease']}",
            "value": pair["score"],
            "detail": pair["status"],
        }
    ]
    findings += _papers(predictor, row, column)
    if predictor.takes_unseen:
        reasons = predictor.ensemble.reasons(row, column)
        if not data.is_known[row, column]:  # a known pair rests on its papers
            findings += _contributions(reasons)
        support = list(reasons.links)
    else:
        support = _support_by_similarity(data, row, column)
    findings += _links(data, row, column, support)
    if data.sources:
        findings += _outside_evidence(predictor, row, column)
    unseen = [
        label
        for label, flag in (
            (pair["mirna"], data.unseen[0][row]),
            (pair["disease"], data.unseen[1][column]),
        )
        if flag
    ]
    notes = [*data.notes, *(pairs.UNSEEN_NOTE.format(label, data.name) for label in unseen)]
    if not predictor.takes_unseen:
        notes.append(
            "Only the ensemble can say what a score rests on. These links are chosen by similarity."
        )
    return Explanation(
        Result.columns_of(findings, _COLUMNS), predictor.provenance, notes, pair=pair
    )


def _cited(pmids: Any) -> dict[str, str | None]:
    """The PMIDs, newest first, with a link to the first twenty."""
    distinct = [str(pmid) for pmid in sorted(set(pmids) - {0}, reverse=True)]
    path = f"{distinct[0]}/" if len(distinct) == 1 else f"?term={','.join(distinct[:20])}"
    return {
        "pmids": " ".join(distinct),
        "url": f"https://pubmed.ncbi.nlm.nih.gov/{path}" if distinct else None,
    }


def _papers(predictor: Predictor, row: int, column: int) -> Iterator[dict[str, Any]]:
    data, evidence = predictor.data, predictor.data.evidence
    own, here = evidence.mirna == row, evidence.disease == column
    below = predictor.narrower[:, column][evidence.disease]
    stems = np.isin(evidence.mirna, predictor.stems_of(row))
    for section, chosen in (
        ("paper", own & here),
        ("subtype_paper", own & below),
        ("stem_paper", stems & (here | below)),
    ):
        for index in sorted(np.flatnonzero(chosen), key=lambda index: -evidence.pmid[index]):
            labels = (
                f"{data.mirnas[evidence.mirna[index]]}; {data.diseases[evidence.disease[index]]}"
            )
            yield {
                "section": section,
                "item": evidence.reported_as[index] or labels,
                "detail": evidence.description[index],
                "category": evidence.category[index],
                "causal": None if evidence.causal[index] < 0 else bool(evidence.causal[index]),
                **_cited([evidence.pmid[index]]),
            }


def _contributions(reasons: "Reasons") -> Iterator[dict[str, Any]]:
    from mirlink.models.ensemble.features import LabelFeature

    totals: dict[str, float] = {}
    for feature, value in reasons.added.items():
        title = feature.group.title
        if isinstance(feature, LabelFeature):
            noun = ("miRNA", "disease")[feature.axis]
            title = f"How much, and in what company, the {noun} is studied"
        totals[title] = totals.get(title, 0) + value
    for title, value in totals.items():
        yield {"section": "contribution", "item": title, "value": value}
    yield {"section": "baseline", "item": "An average pair", "value": reasons.baseline}


def _support_by_similarity(data: Dataset, row: int, column: int) -> Support:
    mirnas = view(data, "mirna_sequence").values[row] * data.is_known[:, column]
    diseases = view(data, "disease_ds1").values[column] * data.is_known[row]
    mirnas[row] = diseases[column] = 0
    return [{"like precursor": mirnas}, {"near in MeSH": diseases}]


def _links(data: Dataset, row: int, column: int, support: Support) -> Iterator[dict[str, Any]]:
    evidence = data.evidence
    for axis, section, labels in (
        (1, "related_disease", data.diseases),
        (0, "related_mirna", data.mirnas),
    ):
        own = support[axis]
        total = sum(own.values(), np.zeros(len(labels)))
        for other in np.argsort(-total, kind="stable")[: min(MOST_LINKS, (total > 1e-4).sum())]:
            strongest = sorted(own, key=lambda relation: -own[relation][other])[:2]
            why = [one for one in strongest if own[one][other] > 0.2 * total[other]]
            link = (row, other) if axis else (other, column)
            pmids = evidence.pmid[(evidence.mirna == link[0]) & (evidence.disease == link[1])]
            yield {
                "section": section,
                "item": labels[other],
                "value": float(total[other]),
                "detail": ", ".join(why),
                **_cited(pmids),
            }


def _outside_evidence(predictor: Predictor, row: int, column: int) -> Iterator[dict[str, Any]]:
    pair = Pair(predictor.mirnas.identities[row], predictor.diseases.identities[column])
    for source in predictor.data.sources.all():
        for one in source.findings(pair):
            about = {"item": one.item, "value": one.value, "detail": one.detail}
            yield {"section": one.section.name, **about, **_cited(one.pmids)}


def _lines(row: Mapping[str, Any]) -> Iterator[str]:
    item, detail, pmids = (
        readable(row["item"]),
        readable(row["detail"]),
        (row["pmids"] or "").split(),
    )
    if row["section"].endswith("paper"):
        facts = [row["url"], item, readable(row["category"]), "causal" if row["causal"] else ""]
        yield "  " + "  ".join(filter(None, facts))
        yield from textwrap.wrap(detail, 100, initial_indent="      ", subsequent_indent="      ")
        return
    cited = (
        f"PMID {' '.join(pmids[:3])}" + (f" and {len(pmids) - 3} more" if len(pmids) > 3 else "")
        if pmids
        else ""
    )
    value = "" if row["value"] is None else f"{row['value']:+.2f}"
    yield "  " + "  ".join(filter(None, [value, item, f"({detail})" if detail else "", cited]))
