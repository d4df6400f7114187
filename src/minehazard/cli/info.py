"""minehazard info"""

from typing import Annotated

from typer import Argument

from minehazard.cli import options
from minehazard.i18n import N_

Subject = Annotated[
    str, Argument(metavar="MODEL", help=N_("A .mhz file, or rockburst for the built-in model."))
]


def command(model: Subject, report: options.Report = None, charts: options.Charts = None) -> None:
    from minehazard import hazards
    from minehazard.models.model import built_in, load
    from minehazard.reporting.info import describe

    options.check_report(report, model)
    hazard = hazards.find(model)
    found = built_in(hazard.name) if hazard else None
    options.present(describe(found or load(model)), report, charts)
