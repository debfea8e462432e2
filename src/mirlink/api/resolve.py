"""`resolve`."""

from collections.abc import Sequence

from mirlink.analysis.resolving import resolutions
from mirlink.api.options import (
    check_table_target,
    delivered,
)
from mirlink.errors import InputError, require_choice
from mirlink.results.provenance import provenance
from mirlink.results.result import Result
from mirlink.sources.access import Sources
from mirlink.storage.files import PathLike
from mirlink.tables.table import TableSource, read_disease_list, read_mirna_list


def resolve(
    kind: str,
    name: str | Sequence[str] = (),
    *more_names: str,
    file: "TableSource | None" = None,
    out: PathLike | None = None,
    mirror: PathLike | None = None,
) -> Result:
    """What each name means. `kind` is `mirna` or `disease`; `file` has one name a line."""
    require_choice("kind", kind := kind.lower(), ("mirna", "disease"))
    check_table_target(out, file)
    texts = [*([name] if isinstance(name, str) else name), *more_names]
    if file is not None:
        texts += read_mirna_list(file) if kind == "mirna" else read_disease_list(file)
    if not texts:
        raise InputError("Give the names to resolve, or --file.")
    sources = Sources.at(mirror)
    names = sources.mirnas if kind == "mirna" else sources.diseases
    facts = provenance("miRBase 22" if kind == "mirna" else "MeSH 2022", sources.checksums())
    return delivered(
        Result(Result.columns_of(resolutions(texts, names.resolve, names.suggest)), facts), out
    )
