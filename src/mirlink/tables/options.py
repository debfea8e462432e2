"""What a user can say about a table of miRNAs, where the reader chooses wrongly."""

from typing import Annotated, TypeAlias, TypedDict

from mirlink.arguments import Option

MAX_FDR = 0.05

Choice: TypeAlias = str | int | None
"""A name, or a number from 1."""


class TableOptions(TypedDict, total=False):
    sheet: Annotated[
        Choice, Option("A workbook's sheet. Default: the first visible one that has miRNAs.")
    ]
    column: Annotated[Choice, Option("The column of miRNA names, by header or number from 1.")]
    contrast: Annotated[
        Choice, Option("One of the table's contrasts, by name or number. Default: the first.")
    ]
    change_column: Annotated[Choice, Option("The column of fold changes.")]
    p_column: Annotated[Choice, Option("The column of p-values to compare with `max_fdr`, as is.")]
    direction_column: Annotated[Choice, Option('The column that says "up" or "down".')]
    count_column: Annotated[Choice, Option("The column in which 0 means that a row has no reads.")]
    max_fdr: Annotated[float, Option("A significant row's adjusted p is below this.", MAX_FDR)]
    min_log2fc: Annotated[
        float | None,
        Option(
            "A significant row's log2 fold change is at least this far from 0. Default: 0, "
            "or 1 in a whole table without p-values."
        ),
    ]
    reverse: Annotated[
        bool | None,
        Option(
            "Whether the fold change is control over disease. "
            'Default: only under a header such as "normal vs tumour".'
        ),
    ]
    orthologues: Annotated[
        bool, Option("Take mouse and rat miRNAs for the human ones with their sequence.", False)
    ]
