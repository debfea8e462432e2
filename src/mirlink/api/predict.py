"""`predict`, `explain`, `train`, `trust`, `methods` and `demo`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from mirlink.analysis.lists import unplaced_notes
from mirlink.analysis.pairs import UNSEEN_NOTE
from mirlink.analysis.predictor import Predictor
from mirlink.analysis.ranking import Ranker
from mirlink.api.options import check_plot_target, check_table_target, delivered
from mirlink.api.predictors import ModelOptions, inputs_of, open_predictor
from mirlink.errors import DataUnavailableError, InputError
from mirlink.report.methods import methods_paragraph
from mirlink.results.result import Result
from mirlink.storage.files import PathLike, check_target
from mirlink.tables.table import TableSource, read_mirna_list

if TYPE_CHECKING:
    from mirlink.analysis.explanation import Explanation


def predict(
    disease: str | Sequence[str] = (),
    *more_diseases: str,
    mirna: str | Sequence[str] = (),
    sequence: str | None = None,
    all: bool = False,
    top: int | None = 20,
    include_known: bool = False,
    sort: str = "score",
    among: "TableSource | None" = None,
    out: PathLike | None = None,
    **options: Unpack[ModelOptions],
) -> Result:
    """Rank new miRNAs for each disease; or diseases for each `mirna`; or `all` pairs.

    `sequence` gives the bases of a miRNA that miRBase lacks. `among` lists the only miRNAs to
    rank. `sort` is `score` or `specificity`. `top=None` gives the whole ranking.
    """
    diseases = [*([disease] if isinstance(disease, str) else disease), *more_diseases]
    mirnas = [mirna] if isinstance(mirna, str) else list(mirna)
    if sequence is not None and not mirnas:
        mirnas = ["new miRNA"]
    if bool(diseases) + bool(mirnas) + all != 1:
        raise InputError(
            'Give diseases, or --mirna, or --all: one of the three. Try: predict "lung cancer"'
        )
    if mirnas and among is not None:
        raise InputError(
            "--among limits the miRNAs ranked for a disease, so it cannot go with --mirna."
        )
    check_table_target(out, among, *inputs_of(options))
    sequences = None if sequence is None else _named_sequence(mirnas, sequence)
    detected = None if among is None else read_mirna_list(among)
    ranker = Ranker(open_predictor(options), None if all else top, include_known or all, sort)
    return delivered(
        _by_mirna(ranker, mirnas, sequences) if mirnas else _by_disease(ranker, diseases, detected),
        out,
    )


def explain(
    mirna: str, disease: str, *, out: PathLike | None = None, **options: Unpack[ModelOptions]
) -> "Explanation":
    """The papers on a pair and, if it is not known, what its score rests on."""
    from mirlink.analysis.explanation import explain_pair

    check_table_target(out, *inputs_of(options))
    return delivered(explain_pair(open_predictor(options), mirna, disease), out)


def train(*, out: PathLike | None = None, **options: Unpack[ModelOptions]) -> Predictor:
    """Fit a model on all the data. The result, or the file `out`, can be given as `model`."""
    if out is not None:
        check_target(out, inputs_of(options))
    predictor = open_predictor(options)
    if out is not None:
        predictor.save(out)
    return predictor


def trust(
    *, plot: PathLike | None = None, out: PathLike | None = None, **options: Unpack[ModelOptions]
) -> Result:
    """The back-test behind `hit_rate`: by rank, the share of new pairs that were reported later."""
    check_table_target(out, *inputs_of(options))
    check_plot_target(plot, *inputs_of(options))
    predictor = open_predictor(options)
    if not (test := predictor.facts["back_test"]):
        raise InputError(
            f"{predictor.data.name} has too few PMIDs for a back-test. Use evaluate instead."
        )
    if plot is not None:
        from mirlink.report import plots

        plots.save_figure(plots.calibration(test["bands"]), plot)
    note = (
        f"Fitted on reports below PMID {test['cutoff_pmid']:,}. "
        f"Of {test['new_pairs']:,} new pairs, {test['reported_later']:,} were reported "
        f"by PMID {test['last_pmid']:,}. Of each disease's top 20, "
        f"{test['model']['top_hit_rate']:.1%} were "
        f"(popularity: {test['popularity']['top_hit_rate']:.1%})."
    )
    facts = predictor.provenance | {"back_test": test, "kinds": predictor.facts["kinds"]}
    return delivered(
        Result(Result.columns_of(test["bands"]), facts, [*predictor.data.notes, note]), out
    )


def methods(**options: Unpack[ModelOptions]) -> str:
    """A paragraph for a paper's methods section, with versions and citations."""
    return methods_paragraph(open_predictor(options))


def demo(*, mirror: PathLike | None = None, out: PathLike | None = None) -> Result:
    """Lung cancer on HMDD or, saying so, a simulated disease if HMDD cannot be had."""
    try:
        return predict("lung cancer", mirror=mirror, out=out)
    except DataUnavailableError as error:
        result = predict("Simulated disease 1", data="example")
        notes = [
            str(error),
            "HMDD cannot be had, so this demo ran on the SIMULATED example.",
            *result.notes,
        ]
        return delivered(replace(result, notes=notes), out)


def _by_disease(ranker: Ranker, diseases: Sequence[str], detected: Sequence[str] | None) -> Result:
    predictor = ranker.predictor.including(detected or (), diseases)
    data, notes, among = predictor.data, [], None
    columns = list(
        dict.fromkeys(column for name in diseases for column in predictor.diseases.require(name))
    )
    notes += [
        UNSEEN_NOTE.format(data.diseases[column], data.name)
        for column in columns
        if data.unseen[1][column]
    ]
    if detected is not None:
        among = predictor.mirnas.marks(detected)
        notes += unplaced_notes("--among", detected, predictor.mirnas, "left out")
        if not among.any():
            raise InputError(
                " ".join(["No name of --among is a miRNA that can be ranked.", *notes])
            )
    return replace(ranker, predictor=predictor, among=among).mirnas_for(
        columns or range(data.shape[1]), notes
    )


def _by_mirna(ranker: Ranker, mirnas: Sequence[str], sequences: dict[str, str] | None) -> Result:
    predictor = ranker.predictor
    if sequences and not (predictor.takes_unseen and predictor.data.sources):
        raise InputError("--sequence needs the ensemble, and data with real miRNAs.")
    if sequences and (predictor.mirnas.find(mirnas[0]) or predictor.mirnas.resolve(mirnas[0]).name):
        raise InputError(f'"{mirnas[0]}" is a known name. Leave out --sequence, or choose another.')
    predictor = predictor.including(mirnas, sequences=sequences)
    data = predictor.data
    rows = list(dict.fromkeys(row for name in mirnas for row in predictor.mirnas.require(name)))
    notes = [UNSEEN_NOTE.format(data.mirnas[row], data.name) for row in rows if data.unseen[0][row]]
    return replace(ranker, predictor=predictor).diseases_for(rows, notes)


def _named_sequence(mirnas: Sequence[str], sequence: str) -> dict[str, str]:
    bases = "".join(re.sub(r"^\s*>.*", "", sequence).split()).upper().replace("T", "U")
    if len(mirnas) != 1 or not re.fullmatch("[ACGU]{15,400}", bases):
        raise InputError(
            f'--sequence "{sequence[:40]}" must be 15 to 400 of A, C, G and U or T, '
            "for one --mirna."
        )
    return {mirnas[0]: bases}
