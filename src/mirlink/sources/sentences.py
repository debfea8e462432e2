"""What a paper's sentence or title says of the miRNAs that it names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirlink.sources.reports import CIRCULATION, TISSUE

_DASH = r"[\s\-\u2010-\u2015\u2212_]"
# An arm may have lost its dash, as in miR3383p.
_ONE = rf"(\d+?)([a-z]{{0,2}}?)(?:-[1-9](?![\dp]))?(?:{_DASH}?([35]p)|(?![\da-z]))\*?"
_FIRST = re.compile(rf"(?:mir(?:na)?|micro-?rna|\blet)s?\)?{_DASH}{{0,3}}{_ONE}", re.IGNORECASE)
_NEXT = re.compile(rf"(?:[,;/~\s]|and|or)+-?{_ONE}", re.IGNORECASE)
_NAME = re.compile(r"(?:mir|let)-?(\d+)([a-z]*)", re.IGNORECASE)
_FLUID = re.compile(r"circulat|\bser(um|a)\b|plasma\b|blood|exosom|urin(e|ary mi)|saliva\b", re.I)


class Mention(NamedTuple):
    number: str
    letters: str
    arm: str


def mentions(text: str) -> Iterator[Mention]:
    """Each miRNA in a text, also in lists such as "miR-192, -215 and -26b"."""
    for first in _FIRST.finditer(text):
        found: re.Match[str] | None = first
        while found:
            yield Mention(found[1], found[2].lower(), (found[3] or "").lower())
            found = _NEXT.match(text, found.end())


def named(name: str) -> Mention | None:
    """The number and letters of a miRNA's name."""
    found = _NAME.search(name)
    return Mention(found[1], found[2].lower(), "") if found else None


def arm_in(text: str, name: str) -> str:
    """The one arm of a miRNA that a text speaks of, if it names one and only one."""
    if ("3p" not in text and "5p" not in text) or not (own := named(name)):
        return ""
    arms = {one.arm for one in mentions(text) if one[:2] == own[:2]} - {""}
    return arms.pop() if len(arms) == 1 else ""


def sample_in(title: str) -> str:
    """Where a change was measured. Studies of a body fluid say so in their title."""
    return CIRCULATION if _FLUID.search(title) else TISSUE
