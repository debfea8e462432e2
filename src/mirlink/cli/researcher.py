"""The commands that fit, compare and tune models."""

from typing import Any

import click

import mirlink
from mirlink.cli import shared

_CUTOFF = click.option(
    "--cutoff-pmid", default=27_000_000, help="The time split trains below this PMID."
)
_OUT = click.option(
    "--out",
    metavar="DIR",
    help="Write tables, plots and report.html here; or the table alone to a file.",
)


@click.command()
@click.option("--out", metavar="FILE", required=True)
@shared.model
def train(**arguments: Any) -> None:
    """Fit a model and save it, for --model FILE."""
    predictor = mirlink.train(**arguments)
    click.echo(
        "\n".join([*predictor.data.notes, f"Wrote {arguments['out']}: {predictor.data.name}."]),
        err=True,
    )


@click.command()
@click.option("--model", help="Models to compare, joined by commas. Default: ensemble.")
@click.option(
    "--split", default="pairs", help="pairs, diseases, mirnas, time, or an exported folder."
)
@click.option("--folds", default=5)
@click.option("--repeats", default=1)
@click.option("--holdout", is_flag=True, help="Only the first fold: an 8:2 hold-out.")
@_CUTOFF
@click.option(
    "--protocol",
    type=click.Choice(["leak-free", "published"]),
    default="leak-free",
    help="published leaks, as the papers do.",
)
@click.option("--export-split", metavar="DIR", help="Write the folds here, for other tools.")
@click.option(
    "--scores", metavar="DIR", help="Evaluate scores made elsewhere on an exported split."
)
@_OUT
@shared.form
@shared.data
@shared.fit
@shared.run
def evaluate(**arguments: Any) -> None:
    """Compare models with popularity on held-out pairs."""
    is_printed = arguments["format"] == "table"
    differences = shared.call("evaluate", arguments, to_folder=True).differences()
    if is_printed and len(differences):
        click.echo(f"\nPaired differences, with 95% intervals:\n{differences}", err=True)


@click.command()
@click.option("--model", default="ensemble")
@click.option("--trials", default=20, help="Of Optuna's search.")
@click.option(
    "--grid",
    multiple=True,
    metavar="NAME=A,B",
    callback=shared.assignments,
    help="Try every combination of these instead.",
)
@click.option("--metric", type=click.Choice(["ap", "auc", "recall_at_20"]), default="ap")
@click.option(
    "--split", type=click.Choice(["pairs", "diseases", "mirnas", "time"]), default="pairs"
)
@click.option("--folds", default=3, help="Inner folds.")
@_CUTOFF
@_OUT
@shared.form
@shared.data
@shared.fit
@shared.run
def tune(grid: dict[str, str], **arguments: Any) -> None:
    """Search a model's settings on inner folds."""
    values = {name: text.split(",") for name, text in grid.items()}
    shared.call("tune", arguments | {"grid": values}, to_folder=True)


COMMANDS = [train, evaluate, tune]
