"""minehazard info"""

from typing import Annotated

from typer import Argument

from minehazard.cli import options
from minehazard.errors import InputError
from minehazard.i18n import N_, _

Subject = Annotated[
    str, Argument(metavar="MODEL", help=N_("A .mhz file, or rockburst for the built-in model."))
]


def command(
    model: Subject,
    rules: options.Rules = None,
    report: options.Report = None,
    charts: options.Charts = None,
) -> None:
    from minehazard import hazards
    from minehazard.models.model import built_in, load
    from minehazard.reporting.info import describe
    from minehazard.reporting.rules import write_rules

    options.check_report(report, model)
    hazard = hazards.find(model)
    found = built_in(hazard.name) if hazard else load(model)
    if found is None:
        raise InputError(
            _("{name} has no built-in model. See: minehazard hazards {name}", name=model)
        )
    options.check_rules(rules, found.method)
    if rules:
        write_rules(found, rules)
    options.present(describe(found), report, charts, rules)
