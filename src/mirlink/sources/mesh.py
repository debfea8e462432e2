"""MeSH's tree of diseases, with CTD's and the Disease Ontology's synonyms and ids for it."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mirlink.arrays import Axis, Bools
from mirlink.names.disease import (
    DISEASE_BRANCHES,
    Concept,
    DiseaseNames,
    index_diseases,
    read_aliases,
)
from mirlink.sources.base import Source, parsed
from mirlink.sources.features import Attribute, Feature, Group, Labelled, Neighbours

_BRANCHES = ("Neoplasms", "Neoplasms by Site", "Cardiovascular Diseases")


class Mesh(Source):
    group = Group("diseases", "Links of related diseases")

    @cached_property
    def names(self) -> DiseaseNames:
        return DiseaseNames(self._names)

    def ancestors_of(self, labels: Labelled) -> list[dict[str, int]]:
        """Each disease and all that is broader, with the steps up to each."""
        return [self.names.ancestors(name) for name in labels.disease_identities]

    def narrower(self, labels: Labelled) -> Bools:
        """`[i, j]` is true where disease i is a subtype of disease j."""
        columns = defaultdict(list)
        for column, name in enumerate(labels.disease_identities):
            columns[name].append(column)
        below = np.zeros((len(labels.disease_identities),) * 2, bool)
        for row, ancestors in enumerate(self.ancestors_of(labels)):
            below[row, [j for name, up in ancestors.items() if up for j in columns[name]]] = True
        return below

    def features(self, labels: Labelled) -> Iterator[Feature]:
        ancestors, broader = self.ancestors_of(labels), self.narrower(labels).astype(np.float32)
        yield Neighbours("semantic", Axis.DISEASE, "near in MeSH", "disease_ds1", 2)
        yield Neighbours("branch", Axis.DISEASE, "near in MeSH", "disease_ds1", 0.5)
        yield Neighbours("broader", Axis.DISEASE, "a broader disease", broader)
        yield Neighbours("narrower", Axis.DISEASE, "a subtype", broader.T)
        yield Attribute("depth", Axis.DISEASE, np.log([len(own) for own in ancestors]))
        for branch in _BRANCHES:
            inside = np.array([branch in own for own in ancestors], np.float32)
            yield Attribute(branch, Axis.DISEASE, inside, of_partners=branch == "Neoplasms")

    @parsed
    def _names(self) -> dict[str, Any]:
        trees: dict[str, list[str]] = defaultdict(list)
        for line in self.content("mesh/mtrees2022.bin").decode().splitlines():
            heading, number = line.rsplit(";", 1)
            trees[heading].append(number)
        ctd = [row for row in self.rows("mesh/CTD_diseases.tsv.gz") if not row[0].startswith("#")]
        ontology = self.content("mesh/MESHinDO.tsv").decode().splitlines()
        aliases = read_aliases() if trees else []
        return index_diseases(trees, _concepts(ctd, ontology, trees), aliases)


def _concepts(
    rows: list[list[str]], ontology: Sequence[str], trees: dict[str, list[str]]
) -> list[Concept]:
    """Headings, and MeSH's supplementary concepts under them, with ids and synonyms."""
    headings = {
        heading
        for heading, numbers in trees.items()
        if any(number.startswith(DISEASE_BRANCHES) for number in numbers)
    }
    heading_at = {number: heading for heading in headings for number in trees[heading]}
    concepts: dict[str, Concept] = {}
    for name, identifier, _, _, _, numbers, _, synonyms, *_ in rows:
        if identifier.startswith("MESH:D"):
            # CTD's list is older than the tree: follow a renamed heading by synonym, or by place.
            names = [name, *filter(None, synonyms.split("|"))]
            placed = [heading_at.get(number) for number in numbers.split("|")]
            current = [one for one in (*names, *placed) if one in headings]
            if current and (name in headings or name not in trees):
                concepts[identifier] = Concept(str(current[0]), (identifier[5:],), tuple(names))
    for name, identifier, _, _, above, _, _, synonyms, *_ in rows:
        if identifier.startswith("MESH:C"):
            parents = tuple(
                concepts[one].name
                for one in above.split("|")
                if one.startswith("MESH:D") and one in concepts
            )
            others = tuple(filter(None, synonyms.split("|")))
            concepts[identifier] = Concept(name, (identifier[5:],), others, parents)
    return [*concepts.values(), *_read_ontology(ontology, concepts, headings)]


def _read_ontology(
    lines: Sequence[str], concepts: dict[str, Concept], headings: set[str]
) -> list[Concept]:
    by_lower_case = {heading.lower(): heading for heading in headings}
    found = []
    for row in csv.DictReader(lines, delimiter="\t"):
        for identifier in row["xrefs"].replace("|", ",").split(","):
            identifier = identifier.strip()
            if identifier in concepts:
                found.append(
                    replace(concepts[identifier], ids=(row["id"],), synonyms=(row["label"],))
                )
            elif heading := by_lower_case.get(row["label"].lower()):  # newer than CTD's list
                found.append(Concept(heading, (row["id"], identifier[5:])))
    return found
