"""The tables that lead from names and ids to diseases: one set for each vocabulary."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mirlink.names.disease_spelling import disease_key, identifier, is_abbreviation
from mirlink.names.packed import Tables

DISEASE_BRANCHES = ("C", "F03")

_SHORT_NAME = 6  # OMIM's symbols also come as plain words, such as "Fammm"


class Term(NamedTuple):
    """A MeSH heading, or one of its supplementary concepts, which are mostly rare diseases."""

    mesh_id: str
    name: str
    synonyms: Sequence[str] = ()
    places: Sequence[str] = ()
    """A heading's tree numbers, or the ids of the headings above a concept."""
    other_ids: Sequence[str] = ()


class Alias(NamedTuple):
    name: str
    relation: str
    """`is` one disease, `under` broader ones, or `either` of several."""
    targets: list[str]


def read_aliases() -> list[Alias]:
    with Path(__file__).with_name("disease_aliases.tsv").open(encoding="utf-8") as file:
        rows = csv.reader((line for line in file if not line.startswith("#")), delimiter="\t")
        return [
            Alias(name, relation, targets.split("|"))
            for names, relation, targets in rows
            for name in names.split("|")
        ]


def index_headings(terms: Iterable[Term], aliases: Sequence[Alias]) -> Tables:
    """From keys to names, and from names to their ancestors. `terms` is all of MeSH."""
    targeted = {target for alias in aliases for target in alias.targets}
    headings = [
        term
        for term in terms
        if term.name in targeted or any(place.startswith(DISEASE_BRANCHES) for place in term.places)
    ]
    tables = _tables("heading", "alias", "alias id", "synonym", "abbreviation")
    for term in headings:
        _add(tables["heading"], term.name, term.name)
        for synonym in term.synonyms:
            kind = "abbreviation" if is_abbreviation(synonym) else "synonym"
            _add(tables[kind], synonym, term.name)
    for name, relation, targets in aliases:
        if code := identifier(name):
            tables["alias id"][code] = targets
        else:
            tables["alias"][disease_key(name)] = [name] if relation == "under" else targets
    parents = {name: targets for name, relation, targets in aliases if relation == "under"}
    ancestors = _ancestors_in_tree(headings)
    for name in parents:
        _place(name, parents, ancestors)
    ids = {term.mesh_id.lower(): term.name for term in headings}
    return {**tables, "id": ids, "ancestors": ancestors, "parents": parents}


def index_synonyms(terms: Iterable[Term]) -> Tables:
    """From keys to MeSH ids, for a list that has synonyms of headings and of concepts."""
    tables = _tables("synonym", "concept", "concept synonym", "abbreviation", "id")
    concepts = {}
    for term in terms:
        mesh_id = term.mesh_id.lower()
        if is_concept := mesh_id.startswith("c"):
            concepts[mesh_id] = (term.name, [place.lower() for place in term.places])
        _add(tables["concept" if is_concept else "synonym"], term.name, mesh_id)
        for synonym in term.synonyms:
            if is_abbreviation(synonym) or (is_concept and len(synonym) <= _SHORT_NAME):
                _add(tables["abbreviation"], synonym, mesh_id)
            else:
                _add(tables["concept synonym" if is_concept else "synonym"], synonym, mesh_id)
        for other in filter(None, map(identifier, term.other_ids)):
            tables["id"][other].append(mesh_id)
    return {**tables, "concepts": concepts}


def index_ontology(links: Iterable[tuple[str, str, str]]) -> Tables:
    """Each link is a term's id, its label, and its id elsewhere.

    `id` leads from any of these ids to terms, `terms` from a term to its label and MeSH ids, and
    `label` from a key to MeSH ids.
    """
    tables = _tables("id", "label")
    terms: dict[str, tuple[str, list[str]]] = {}
    for term, label, written in links:
        if term not in terms:
            terms[term] = (label, [])
            tables["id"][identifier(term)].append(term)
        other = identifier(written)
        if other.startswith("mesh:"):
            terms[term][1].append(other.removeprefix("mesh:"))
            if not is_abbreviation(label):
                _add(tables["label"], label, terms[term][1][-1])
        elif other:
            tables["id"][other].append(term)
    return {**tables, "terms": terms}


def steps_up(name: str, above: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """A name and its ancestors, given those of its parents."""
    steps = {name: 0}
    for ancestors in above:
        for ancestor, up in ancestors.items():
            steps[ancestor] = min(up + 1, steps.get(ancestor, up + 1))
    return steps


def _tables(*names: str) -> dict[str, dict[str, Any]]:
    return {name: defaultdict(list) for name in names}


def _add(table: dict[str, list[str]], name: str, meaning: str) -> None:
    if (key := disease_key(name)) and meaning not in table[key]:
        table[key].append(meaning)


def _ancestors_in_tree(headings: Sequence[Term]) -> dict[str, dict[str, int]]:
    heading_at = {place: term.name for term in headings for place in term.places}
    return {
        term.name: steps_up(
            term.name,
            (
                {heading_at[prefix]: up}
                for place in term.places
                for up in range(place.count("."))
                if (prefix := place.rsplit(".", up + 1)[0]) in heading_at
            ),
        )
        for term in headings
    }


def _place(
    name: str, parents: Mapping[str, Sequence[str]], ancestors: dict[str, dict[str, int]]
) -> dict[str, int]:
    if name in parents and name not in ancestors:
        ancestors[name] = steps_up(name, [_place(one, parents, ancestors) for one in parents[name]])
    return ancestors.get(name, {name: 0})
