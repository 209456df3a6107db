"""`credence experiment`. Each experiment imports what it needs only when it runs."""

import click

from credence.cli.experiment.asymptotics import asymptotics
from credence.cli.experiment.calibration import calibration
from credence.cli.experiment.judging import judging
from credence.cli.experiment.urns import urns


@click.group(
    commands=[asymptotics, calibration, judging, urns], context_settings={"show_default": True}
)
def experiment() -> None:
    """Run an experiment, and print its table."""
