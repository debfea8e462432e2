"""The commands that take a user's table of miRNAs."""

from typing import Any

import click

from mirlink.cli import shared


@click.command()
@click.argument("file")
@click.option("--disease", required=True)
@shared.column
@shared.output
@shared.model
def annotate(**arguments: Any) -> None:
    """Add status, score and papers to your table of miRNAs."""
    shared.call("annotate", arguments)


@click.command()
@click.argument("file")
@click.option("--background", metavar="FILE", help="All the miRNAs that you could have found.")
@click.option(
    "--test",
    type=click.Choice(["matched", "hypergeometric"]),
    default="matched",
    help="matched allows for how well studied each miRNA is.",
)
@shared.column
@shared.plot
@shared.output
@shared.data
def enrich(**arguments: Any) -> None:
    """Find diseases over-represented in a list of miRNAs."""
    shared.call("enrich", arguments, most_rows=20)


COMMANDS = [annotate, enrich]
