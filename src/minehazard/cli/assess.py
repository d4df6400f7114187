from typing import Annotated

import typer

from minehazard.cli import options as o
from minehazard.i18n import N_, _

SOME_NOT_GRADED = 1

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
    file: o.File,
    out: o.Out = None,
    report: o.Report = None,
    charts: o.Charts = None,
    miss_cost: o.MissCost = None,
    no_reasons: NoReasons = False,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
    column: o.Column = None,
    unit: o.Unit = None,
    set_: o.Set = None,
) -> None:
    from minehazard.reporting.assess import describe
    from minehazard.workflows.assess import assess_file

    o.check_report(report, file, subject)
    keywords = o.input_keywords(sheet, encoding, column, unit, set_)
    with o.progress_bar(_("Grading")) as progress:
        summary = assess_file(
            subject,
            file,
            out,
            miss_cost=miss_cost,
            reasons=not no_reasons,
            progress=progress,
            **keywords,
        )
    o.present(describe(summary), report, charts, out)
    if summary.not_graded:
        raise typer.Exit(SOME_NOT_GRADED)
