"""The command that rebuilds the papers' experiments."""

from typing import Any

import click

from mirlink.choices import PAPERS
from mirlink.cli import shared


@click.command()
@click.argument("paper", type=click.Choice(PAPERS, case_sensitive=False))
@click.option(
    "--only",
    metavar="PARTS",
    help="Of cross-validation, comparison, leak, knock-outs, sweeps, case-studies; "
    "independent, ablation (hgtmda); depth (mkfgcnii).",
)
@click.option("--quick", is_flag=True, help="A smoke run: one epoch, one fold.")
@click.option(
    "--validation", metavar="FILE", help="Further pairs to check the case studies against."
)
@click.option(
    "--out", metavar="DIR", help="Default: reproduce-PAPER. Finished fits are kept there."
)
@shared.form
@shared.mirror
@shared.seeded
@shared.run
def reproduce(**arguments: Any) -> None:
    """Rebuild a paper's tables and figures, leaky and leak-free."""
    shared.call("reproduce", arguments, to_folder=True)
