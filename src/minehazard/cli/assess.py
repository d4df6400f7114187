"""minehazard assess"""

from typing import Annotated

import typer

from minehazard.cli import options
from minehazard.i18n import N_, _

Subject = Annotated[
    str, typer.Argument(metavar="HAZARD|MODEL", help=N_("A hazard's name, or a .mhz file."))
]
NoReasons = Annotated[
    bool,
    typer.Option(
        "--no-reasons", help=N_("Leave out each row's reasons, to grade a long file faster.")
    ),
]


def command(
    subject: Subject,
    file: options.File,
    out: options.Out = None,
    report: options.Report = None,
    charts: options.Charts = None,
    miss_cost: options.MissCost = None,
    no_reasons: NoReasons = False,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    unit: options.Unit = None,
    set_: options.Set = None,
) -> None:
    from minehazard.reporting.assess import describe
    from minehazard.workflows.assess import assess_file

    options.check_report(report, file, subject)
    keywords = options.input_keywords(sheet, encoding, column, unit, set_)
    with options.progress_bar(_("Grading")) as progress:
        summary = assess_file(
            subject,
            file,
            out,
            miss_cost=miss_cost,
            reasons=not no_reasons,
            progress=progress,
            **keywords,
        )
    options.present(describe(summary), report, charts, out)
    if summary.not_graded:
        raise typer.Exit(options.SOME_NOT_GRADED)
