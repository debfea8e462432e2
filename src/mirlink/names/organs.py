"""Where in the body a disease is, and whether it is a cancer, from its place in MeSH's tree."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path

ANY_TISSUE = "any"


@functools.cache
def organ_table() -> dict[str, dict[str, list[str]]]:
    """For `unsampled`, `tissue` and `kind`, the headings at which each value starts."""
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def organ_of(ancestors: Mapping[str, int]) -> str:
    """The organ of a disease with these ancestors, sampled or not; empty where none fits."""
    organ = _nearest(organ_table()["unsampled"] | organ_table()["tissue"], ancestors)
    return "" if organ == "none" else organ


def default_tissue(ancestors: Mapping[str, int]) -> str:
    """The disease's organ if an atlas has it, or else `ANY_TISSUE`."""
    organ = organ_of(ancestors)
    return organ if organ in organ_table()["tissue"] else ANY_TISSUE


def is_cancer(ancestors: Mapping[str, int]) -> bool:
    """MeSH files cysts, benign growths and myasthenia gravis under Neoplasms too."""
    return _nearest(organ_table()["kind"], ancestors) == "cancer"


def _nearest(headings: Mapping[str, list[str]], ancestors: Mapping[str, int]) -> str:
    """The value with the nearest heading above the disease; the earlier one on a tie."""
    found = [
        (ancestors[heading], place, value)
        for place, (value, own) in enumerate(headings.items())
        for heading in own
        if heading in ancestors
    ]
    return min(found)[2] if found else ""
