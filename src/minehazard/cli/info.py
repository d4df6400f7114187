"""minehazard info"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from minehazard.cli import options
from minehazard.cli.study import Rules
from minehazard.errors import InputError
from minehazard.files import check_output
from minehazard.i18n import N_, _

if TYPE_CHECKING:
    from minehazard.models.model import Model

Subject = Annotated[
    str, Argument(metavar="MODEL", help=N_("A .mhz file, or rockburst for the built-in model."))
]


def command(
    model: Subject,
    rules: Rules = None,
    report: options.Report = None,
    charts: options.Charts = None,
) -> None:
    from minehazard import hazards
    from minehazard.models.model import built_in, load
    from minehazard.reporting.info import describe

    options.check_report(report, model)
    hazard = hazards.find(model)
    found = built_in(hazard.name) if hazard else load(model)
    if found is None:
        raise InputError(
            _("{name} has no built-in model. See: minehazard hazards {name}", name=model)
        )
    check_rules(rules, found.method)
    write_rules(rules, found)
    options.present(describe(found), report, charts, rules)


def check_rules(path: Path | None, method: str, *inputs: object) -> None:
    from minehazard.tables.writer import TABLE_SUFFIXES

    if path and method != "cost-trees":
        raise InputError(_("Only the method cost-trees has rules to save."))
    if path:
        check_output(path, TABLE_SUFFIXES, *inputs)


def write_rules(path: Path | None, model: "Model") -> None:
    from minehazard.reporting import rules
    from minehazard.tables.writer import write_table

    if path and (found := rules.of_model(model)):
        write_table(rules.table(*found), path)
