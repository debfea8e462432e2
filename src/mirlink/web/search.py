"""Suggestions for the search box: by the starts of words, over every name for a label."""

import re
from typing import Any

from mirlink.analysis.predictor import Predictor
from mirlink.data.lookup import Labels
from mirlink.names.disease import disease_key

MOST_SUGGESTIONS = 8


class Search:
    def __init__(self, predictor: Predictor) -> None:
        data = predictor.data
        self._sides = {"mirna": predictor.mirnas, "disease": predictor.diseases}
        self._takes_unseen = predictor.takes_unseen
        self._links = {
            (kind, label): int(degree)
            for (kind, labels), degrees in zip(self._sides.items(), data.degrees, strict=True)
            for label, degree in zip(labels.labels, degrees, strict=True)
            if labels.find_candidates(label)
        }
        spellings = {entry: [_words(entry[1])] for entry in self._links}
        if data.sources:
            others = [("mirna", _words(name), name) for name in data.sources.mirnas.all]
            others += [
                ("disease", f" {key}", name) for key, name in data.sources.diseases.meanings.items()
            ]
            labels_of = {
                (kind, name): self._labels(kind, name)
                for kind, name in {(kind, name) for kind, _, name in others}
            }
            for kind, spelling, name in others:
                for label in labels_of[kind, name]:
                    spellings.setdefault((kind, label), []).append(spelling)
        ordered = sorted(
            spellings, key=lambda entry: (-self._links.get(entry, 0), len(entry[1]), entry)
        )
        self._index = [(entry, "\n".join(spellings[entry])) for entry in ordered]

    def suggest(self, text: str, kind: str | None = None) -> list[dict[str, Any]]:
        """What the text means, then the best studied of what it begins, or else near names."""
        sides = {name: labels for name, labels in self._sides.items() if kind in (None, name)}
        found = [(name, label) for name in sides for label in self._labels(name, text)]
        exact = found[:1] if len(found) == 1 else []
        starts = [f" {word}" for word in disease_key(text).split()]
        longest = max(starts, key=len, default="\0")
        for entry, spellings in self._index:
            if (
                longest in spellings
                and entry[0] in sides
                and any(all(start in one for start in starts) for one in spellings.split("\n"))
            ):
                found.append(entry)
                if len(found) > 2 * MOST_SUGGESTIONS:
                    break
        if starts and not found:
            found = [
                (name, label)
                for name, labels in sides.items()
                for near in labels.suggest(text)
                for label in self._labels(name, near)
            ]
        entries = list(dict.fromkeys(found))[:MOST_SUGGESTIONS]
        return [
            {
                "kind": entry[0],
                "name": entry[1],
                "known": self._links.get(entry, 0),
                "exact": entry in exact,
            }
            for entry in entries
        ]

    def _labels(self, kind: str, text: str) -> list[str]:
        labels: Labels = self._sides[kind]
        if found := labels.find_candidates(text):
            return [labels.labels[index] for index in found]
        meaning = labels.resolve(text)
        return [
            name
            for name in (meaning.name, *meaning.options)
            if name and (self._takes_unseen or (kind, name) in self._links)
        ]


def _words(name: str) -> str:
    """Each word after a space. `mir21` finds `hsa-mir-21` too."""
    return f" {disease_key(name)} {re.sub(r'^hsa|-', '', name.lower())}"
