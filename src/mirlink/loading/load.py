"""From what `data` names to a dataset."""

import os
from dataclasses import replace
from typing import Annotated, TypeAlias, TypedDict, Unpack

from mirlink.arguments import Option, public
from mirlink.data.dataset import Dataset
from mirlink.errors import InputError
from mirlink.loading.named import DATASETS, cached_dataset, load_named
from mirlink.loading.user import read_associations
from mirlink.sources.access import Sources
from mirlink.storage.files import PathLike
from mirlink.tables.table import TableSource, as_upload

DataSource: TypeAlias = "TableSource | Dataset"


class ReadOptions(TypedDict, total=False):
    keep_names: Annotated[bool, Option("Keep the data's labels as given, unmerged.", False)]
    mirna_column: Annotated[
        str | None, Option("The data file's column of miRNAs, by header or number.")
    ]
    disease_column: Annotated[
        str | None, Option("The data file's column of diseases, by header or number.")
    ]
    mirror: Annotated[
        PathLike | None,
        Option("A folder to read source files from, with no network. Default: MIRLINK_MIRROR."),
    ]


@public
def load_data(data: "DataSource | None" = None, **options: Unpack[ReadOptions]) -> Dataset:
    """Load a public dataset by name, or your own associations.

    Parameters
    ----------
    data
        A dataset's name, or a file or DataFrame that holds pairs or a matrix.

    Returns
    -------
    Dataset
        The known pairs with their labels. Its `notes` say what the reader chose.

    Examples
    --------
    >>> import mirlink
    >>> mirlink.load_data("example").diseases[0]
    'Simulated disease 1'
    """
    if isinstance(data, Dataset):
        return data
    data = DATASETS[0] if data is None else data
    sources, keep_names = Sources.at(options.get("mirror")), options.get("keep_names", False)
    if isinstance(data, str) and data.lower() in DATASETS:
        return load_named(data.lower(), sources, keep_names)
    if isinstance(data, str) and not os.path.exists(os.path.expanduser(data)):
        raise InputError(f'`data` "{data}" is neither a file nor one of: {", ".join(DATASETS)}.')
    upload = as_upload(data)
    key = [upload.name, upload.sha256, {**options, "mirror": None}]
    return cached_dataset(sources, key, lambda own: read_own_data(upload, own, options))


def read_own_data(data: "TableSource", sources: Sources, options: ReadOptions) -> Dataset:
    """A user's associations, of which nothing is cached."""
    upload = as_upload(data)
    read = read_associations(
        upload,
        sources,
        keep_names=options.get("keep_names", False),
        mirna_column=options.get("mirna_column"),
        disease_column=options.get("disease_column"),
    )
    return replace(read, checksums={upload.name: upload.sha256} | sources.checksums())
