"""A dataset as a bundle, for the cache, saved models and exported splits."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mirlink.arrays import Array
from mirlink.data.dataset import Dataset
from mirlink.data.evidence import TEXT_FIELDS, Evidence
from mirlink.sources.access import Sources
from mirlink.sources.coverage import Coverage
from mirlink.storage.bundle import Bundle, nest, unnest

_LISTS = ("mirnas", "diseases", "evidence_only", "unseen_rows", "unseen_columns", "notes")
_VALUES = ("name", "sequences", "checksums", "keep_names")


def dataset_bundle(data: Dataset) -> Bundle:
    facts: dict[str, Any] = {name: getattr(data, name) for name in (*_LISTS, *_VALUES)}
    facts |= {
        "coverage": [asdict(one) for one in data.coverage],
        "cutoff_pmid": data.sources.cutoff_pmid,
        "has_sources": bool(data.sources),
        "is_private": data.sources.is_private,
        "texts": {},
    }
    columns = data.evidence.columns()
    for name in TEXT_FIELDS:  # texts repeat, so each is stored once
        codes: dict[str, int] = {}
        columns[name] = np.array([codes.setdefault(one, len(codes)) for one in columns[name]], "i4")
        facts["texts"][name] = list(codes)
    return Bundle(facts, nest("evidence", columns) | nest("similarity", dict(data.similarities)))


def read_dataset(bundle: Bundle, sources: Sources) -> Dataset:
    facts, columns = bundle.facts, unnest("evidence", bundle.arrays)
    if "texts" not in facts:
        facts, columns = _from_format_1(facts, columns)
    for name, texts in facts["texts"].items():
        columns[name] = np.array(texts, object)[columns[name]]
    return Dataset(
        **{name: tuple(facts[name]) for name in _LISTS},  # type: ignore[arg-type]
        **{name: facts[name] for name in _VALUES},
        evidence=Evidence(**columns),
        similarities=unnest("similarity", bundle.arrays),
        coverage=tuple(Coverage(**one) for one in facts["coverage"]),
        sources=Sources(
            sources.store if facts["has_sources"] else None,
            facts["cutoff_pmid"],
            facts["is_private"],
        ),
    )


def _from_format_1(
    facts: dict[str, Any], columns: dict[str, Array]
) -> tuple[dict[str, Any], dict[str, Array]]:
    """Format 1 had no coverage, and its reports had no date, source, arm or title."""
    renamed = {"checksums": facts["sources"], "has_sources": facts["has_reference"]}
    evidence = Evidence.of(**columns, **facts["evidence"])
    return facts | renamed | {"coverage": [], "is_private": False, "texts": {}}, evidence.columns()
