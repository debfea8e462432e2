"""The datasets that have a name."""

from collections.abc import Callable
from dataclasses import replace

from mirlink.data.dataset import Dataset
from mirlink.data.stored import dataset_bundle, read_dataset
from mirlink.sources.access import Sources, source_type
from mirlink.sources.benchmark import Benchmark
from mirlink.sources.catalogue import entries
from mirlink.storage.bundle import Bundle

UNIONS = {"hmdd": ("hmdd-3.2", "hmdd-4.0")}
DATASETS = (
    *UNIONS,
    "hmdd-4.0",
    "hmdd-3.2",
    "hmdd-2.0",
    "bench-853x591",
    "bench-495x383",
    "example",
)
"""The first is the default."""

OPTIONAL = "hmdd-4.0"
"""It has no fixed copy, so a union does without it if it cannot be had."""


def load_named(name: str, sources: Sources, keep_names: bool) -> Dataset:
    if name == "example":
        from mirlink.loading.example import simulate

        return simulate()
    assert sources.store
    parts, notes = list(UNIONS.get(name, [name])), []
    (path,) = entries()[OPTIONAL].paths
    if name in UNIONS and not sources.store.offers(path):
        parts.remove(OPTIONAL)
        remedy = f"put {path} in the mirror." if sources.store.mirror else "run: mirlink data fetch"
        notes.append(f"HMDD v4.0 is not available, so this is v3.2 alone. To add it, {remedy}")
    data = cached_dataset(sources, [parts, keep_names], lambda own: _read(parts, own, keep_names))
    return replace(data, notes=(*notes, *data.notes))


def cached_dataset(sources: Sources, key: object, read: Callable[[Sources], Dataset]) -> Dataset:
    def build(own: Sources) -> Bundle:
        data = read(own)
        return dataset_bundle(replace(data, checksums={**data.checksums, **own.checksums()}))

    return read_dataset(sources.cached("loading", "dataset", key, build), sources)


def _read(parts: list[str], sources: Sources, keep_names: bool) -> Dataset:
    from mirlink.loading.benchmarks import read_benchmark
    from mirlink.loading.literature import read_literature

    if isinstance(first := sources.get(source_type(parts[0])), Benchmark):
        return read_benchmark(first)
    return read_literature(" + ".join(parts), parts, sources, keep_names)
