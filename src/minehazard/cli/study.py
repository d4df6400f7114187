"""minehazard study"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from minehazard.cli import options
from minehazard.cli.task import with_task
from minehazard.i18n import N_, _

Paper = Annotated[str, Argument(metavar="HAZARD", help=N_("The hazard whose paper is rerun."))]
NewCases = Annotated[
    Path | None,
    options.option(N_("Input"), "FILE", N_("Further cases for the paper's model to grade.")),
]


@with_task
def command(
    paper: Paper,
    file: options.File,
    new_cases: NewCases = None,
    out: options.Out = None,
    rules: options.Rules = None,
    report: options.Report = None,
    charts: options.Charts = None,
    **keywords: Any,
) -> None:
    from minehazard import hazards
    from minehazard.reporting.rules import table
    from minehazard.reporting.study import describe
    from minehazard.studies import rerun
    from minehazard.studies.water_inrush import WaterInrushStudy
    from minehazard.tables.writer import write_table

    options.check_rules(rules, hazards.get(paper).method, file, new_cases)
    options.check_table(out, file, new_cases)
    options.check_report(report, file, new_cases)
    keywords |= {"cases_of": keywords.pop("hazard"), "new_cases": new_cases}
    with options.progress_bar(_("Studying")) as progress:
        done = rerun(paper, file, progress=progress, **keywords)
    if out:
        write_table(done.table, out)
    if rules and isinstance(done, WaterInrushStudy):
        write_table(table(done.rules, done.cases.predictors, done.cases.hazard.grades), rules)
    options.present(describe(done), report, charts, out, rules)
