"""The commands that take a user's table of miRNAs."""

from collections.abc import Callable
from typing import Any

import click

from mirlink.choices import DIRECTIONS, SAMPLES, TESTS
from mirlink.cli import shared

_TABLE_OPTIONS = (
    click.option("--sheet", help="A workbook's sheet. Default: the first visible one with miRNAs."),
    shared.column,
    click.option("--contrast", help="One of FILE's contrasts, by name or number. Default: 1."),
    click.option("--change-column", help="The column of fold changes."),
    click.option("--p-column", help="The column of p-values to compare with --max-fdr, as is."),
    click.option("--direction-column", help="The column that says up or down."),
    click.option("--max-fdr", default=0.05, help="A significant row's adjusted p is below this."),
    click.option(
        "--min-log2fc", type=float, help="A significant row's log2 fold change is at least this."
    ),
    click.option(
        "--reverse/--no-reverse", default=None, help="The fold change is control over disease."
    ),
    click.option("--orthologues", is_flag=True, help="Take mouse and rat miRNAs for human ones."),
)


def _table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_TABLE_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("file")
@click.option("--disease", required=True)
@click.option(
    "--sample", type=click.Choice(SAMPLES), help="The reports to compare your changes with."
)
@_table_options
@shared.output
@shared.model
def annotate(**arguments: Any) -> None:
    """Add status, score and papers to your table of miRNAs.

    FILE is a table, a workbook or a list of names, or - for standard input.
    """
    shared.call("annotate", arguments)


@click.command()
@click.argument("file")
@click.option("--background", metavar="FILE", help="All the miRNAs that you could have found.")
@click.option(
    "--test",
    type=click.Choice(TESTS),
    default=TESTS[0],
    help="matched allows for how well studied each miRNA is; ranked also needs no threshold.",
)
@click.option(
    "--direction",
    type=click.Choice(DIRECTIONS),
    default=DIRECTIONS[0],
    help="Test only the rows that changed this way.",
)
@_table_options
@click.option("--count-column", help="The column in which 0 means that a row has no reads.")
@shared.plot
@shared.output
@shared.data
def enrich(**arguments: Any) -> None:
    """Find diseases over-represented in a list of miRNAs.

    FILE is a list of names, or a differential-expression table, whose significant rows are
    tested against all its rows. Give - for standard input.
    """
    shared.call("enrich", arguments, most_rows=20)


COMMANDS = [annotate, enrich]
