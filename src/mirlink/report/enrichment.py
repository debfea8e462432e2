"""The figure of `enrich`."""

from itertools import islice

from matplotlib.figure import Figure

from mirlink.report.plots import COLOURS, literal, new_panels
from mirlink.results.result import Result


def figure_of(result: Result, top: int = 15) -> Figure:
    """The fold enrichment of the best diseases."""
    rows = list(islice(result, top))[::-1]
    figure, (axes,) = new_panels(1, size=(8.5, 1.5 + 0.3 * len(rows)))
    places = range(len(rows))
    colours = [COLOURS[0] if row["fdr"] < 0.05 else "#b9c4c6" for row in rows]
    bars = axes.barh(places, [row["fold_enrichment"] or 0 for row in rows], color=colours)
    labels = [f"FDR {row['fdr']:.2g}, {row['overlap']} miRNAs" for row in rows]
    axes.bar_label(bars, labels, padding=4, fontsize=8)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_yticks(places, [literal(row["disease"][:45]) for row in rows])
    axes.set_xlabel("Fold enrichment (line: chance; dark: FDR < 0.05)")
    axes.margins(x=0.3)
    axes.grid(False, axis="y")
    return figure
