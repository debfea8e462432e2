"""miRBase: the names, sequences, families and loci of human miRNAs."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import astuple
from functools import cached_property
from typing import Any

import numpy as np

from mirlink.arrays import Axis, Floats
from mirlink.measures import incidence, sharing
from mirlink.names.mirna import Locus, Mature, MirnaNames, index_mirnas
from mirlink.sources.base import Source, parsed
from mirlink.sources.features import Attribute, Feature, Group, Labelled, Neighbours

MATURE_LENGTH = 30  # no mature miRNA is longer, and no precursor this short

_PRODUCT = re.compile(r'miRNA +(\d+)\.\.(\d+)\nFT +/accession="(\w+)"\nFT +/product="([^"]+)"')
_ATTRIBUTES = (
    "listed",
    "loci",
    "products",
    "conservation",
    "references",
    "precursor_age",
    "mature_age",
    "number",
)


class Mirbase(Source):
    group = Group("mirbase", "Links of related miRNAs")

    @cached_property
    def loci(self) -> dict[str, Locus]:
        """The human precursors by name."""
        return {
            name: Locus(name, accession, sequence, tuple(Mature(*one) for one in products), *rest)
            for name, accession, sequence, products, *rest in self._loci
        }

    @cached_property
    def names(self) -> MirnaNames:
        return MirnaNames(self._names)

    def loci_of(self, labels: Labelled) -> list[list[Locus]]:
        """The precursors of each miRNA, oldest first."""
        return [
            [_novel_locus(label, labels.sequences[label], self.loci)]
            if label in labels.sequences
            else [self.loci[name] for name in self.names.precursors(label)]
            for label in labels.mirnas
        ]

    def features(self, labels: Labelled) -> Iterator[Feature]:
        loci = self.loci_of(labels)
        attributes = np.array([_attributes(own) for own in loci], np.float32)
        twins = sharing([[name] for name in labels.mirna_identities])
        yield Neighbours("sequence", Axis.MIRNA, "like precursor", "mirna_sequence", 3)
        yield Neighbours("family", Axis.MIRNA, "same family", "mirna_family")
        yield Neighbours("seed", Axis.MIRNA, "same seed", "mirna_seed")
        yield Neighbours("cluster", Axis.MIRNA, "same genomic cluster", "mirna_cluster")
        yield Neighbours("twin", Axis.MIRNA, "another locus", twins)
        yield Neighbours("era", Axis.MIRNA, "", _same_era(attributes))
        yield Neighbours("mature", Axis.MIRNA, "like mature sequence", _shared_words(loci), 4)
        for name, values in zip(_ATTRIBUTES, attributes.T, strict=True):
            yield Attribute(name, Axis.MIRNA, values, of_partners=name == "precursor_age")

    @parsed
    def _loci(self) -> list[tuple[Any, ...]]:
        return [astuple(locus) for locus in self._read_loci()]

    @parsed
    def _names(self) -> dict[str, Any]:
        rows = (row for row in self.rows("mirbase/aliases.txt") if "hsa-" in row[1])
        former_names = {
            accession: [name for name in names.split(";") if name.startswith("hsa-")]
            for accession, names in rows
        }
        return index_mirnas(list(self.loci.values()), former_names)

    def _read_loci(self) -> Iterator[Locus]:
        family_of, place_of = self._read_families(), self._read_positions()
        sizes = Counter(family_of.values())
        # Biopython takes seconds over all species' records; we need five fields of 5% of them.
        for record in self.content("mirbase/miRNA.dat.gz").decode().split("\n//\n"):
            if not record.startswith("ID   hsa-"):
                continue
            accession = record.split("\nAC   ")[1][:9]
            sequence = re.sub("[^a-z]", "", record.split("\nSQ ")[1].split("\n", 1)[1]).upper()
            products = tuple(
                Mature(name, product, sequence[int(start) - 1 : int(end)])
                for start, end, product, name in _PRODUCT.findall(record)
            )
            family, place = family_of.get(accession, ""), place_of.get(accession, ("", 0))
            yield Locus(
                record.split()[1],
                accession,
                sequence,
                products,
                family,
                *place,
                sizes[family],
                record.count("\nRN "),
            )

    def _read_families(self) -> dict[str, str]:
        family_of, family = {}, ""
        for line in self.content("mirbase/miFam.dat").decode().splitlines():
            if line.startswith("ID"):
                family = line.split()[1]
            elif line.startswith("MI"):
                family_of[line.split()[1]] = family
        return family_of

    def _read_positions(self) -> dict[str, tuple[str, int]]:
        return {
            row[8][len("ID=") :][:9]: (row[0] + row[6], int(row[3]))
            for row in self.rows("mirbase/hsa.gff3")
            if "miRNA_primary_transcript" in row
        }


def _novel_locus(name: str, sequence: str, known: Mapping[str, Locus]) -> Locus:
    if len(sequence) <= MATURE_LENGTH:
        return Locus(name, "", "", (Mature(name, "", sequence),))
    products = {
        one for locus in known.values() for one in locus.products if one.sequence in sequence
    }
    return Locus(name, "", sequence, tuple(sorted(products)))


def _attributes(loci: list[Locus]) -> list[float]:
    """miRBase numbers rise with the date of discovery, and early miRNAs are the abundant ones."""
    if not loci or not loci[0].accession:
        return [0, 0, 0, 0, 0, 2, 2, 2]
    first = loci[0]
    mature = min(product.accession for product in first.products)
    numbers = [int(re.findall(r"\d+", text)[0]) for text in (first.accession, mature, first.name)]
    return [
        1,
        np.log(len(loci)),
        len(first.products),
        *np.log1p([first.relatives, first.references]),
        *(np.log(numbers) - 7),
    ]


def _same_era(attributes: Floats) -> Floats:
    """miRNAs found at one time came onto the same arrays, and so into the same papers."""
    listed, ages = attributes[:, :1], attributes[:, -3:]
    squares = np.square(ages).sum(axis=1)
    closeness = np.maximum(2 * ages @ ages.T - squares - squares[:, None], -8)
    similarity: Floats = listed * listed.T * np.exp(4 * closeness)
    return similarity


def _shared_words(loci: list[list[Locus]], length: int = 5) -> Floats:
    """The cosine of two miRNAs' sets of short stretches of mature sequence."""

    def words(own: list[Locus]) -> list[str]:
        sequences = [product.sequence for locus in own for product in locus.products]
        return sorted(
            {one[i : i + length] for one in sequences for i in range(len(one) - length + 1)}
        )

    counts = incidence([words(own) for own in loci])[0]
    counts /= np.sqrt(counts.sum(axis=1, keepdims=True) + 1)
    return counts @ counts.T
