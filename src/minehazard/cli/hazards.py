"""minehazard hazards"""

from typing import Annotated

from typer import Argument

from minehazard.cli.options import present
from minehazard.i18n import N_

Name = Annotated[str | None, Argument(metavar="[HAZARD]", help=N_("A hazard's name."))]


def command(hazard: Name = None) -> None:
    from minehazard import hazards
    from minehazard.reporting.hazards import describe, overview

    present(describe(hazards.get(hazard)) if hazard else overview())
