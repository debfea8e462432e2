"""`annotate` and `enrich`: the commands that take a user's table of miRNAs."""

from typing import Unpack

from mirlink.analysis.annotation import annotate_table
from mirlink.analysis.enrichment import enrich_list
from mirlink.api.options import (
    DataOptions,
    check_names,
    check_plot_target,
    check_table_target,
    delivered,
    read_options,
)
from mirlink.api.predictors import ModelOptions, inputs_of, open_predictor
from mirlink.data.hierarchy import implied
from mirlink.data.lookup import Labels
from mirlink.loading.load import load_data
from mirlink.results.result import Result
from mirlink.storage.files import PathLike
from mirlink.tables.mirnas import read_mirnas
from mirlink.tables.table import TableSource, read_mirna_list


def annotate(
    file: TableSource,
    disease: str,
    *,
    column: str | None = None,
    out: PathLike | None = None,
    **options: Unpack[ModelOptions],
) -> Result:
    """A table of miRNAs, unchanged, with what is known and predicted for a disease added.

    `column` names the column of miRNAs, by header or number, if it is not found by itself.
    """
    check_table_target(out, file, *inputs_of(options))
    read = read_mirnas(file, column)
    return delivered(annotate_table(open_predictor(options), read.table, read.column, disease), out)


def enrich(
    file: TableSource,
    *,
    background: "TableSource | None" = None,
    test: str = "matched",
    column: str | None = None,
    plot: PathLike | None = None,
    out: PathLike | None = None,
    **options: Unpack[DataOptions],
) -> Result:
    """Diseases over-represented among the miRNAs of `file`, against `background` or all the data's.

    The `matched` test allows for how well studied each miRNA is; `hypergeometric` does not.
    """
    check_names(options, DataOptions)
    check_table_target(out, file, background, options.get("data"))
    check_plot_target(plot, file, background)
    names = read_mirna_list(file, column)
    others = None if background is None else read_mirna_list(background)
    data = load_data(options.get("data"), **read_options(options))
    result = enrich_list(
        Labels.mirnas(data), data, data.is_known | implied(data), names, others, test
    )
    if plot is not None:
        from mirlink.report import plots

        plots.save_figure(plots.enrichment(result), plot)
    return delivered(result, out)
