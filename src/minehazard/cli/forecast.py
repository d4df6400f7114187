from typing import Annotated

import typer

from minehazard.cli import options as o
from minehazard.cli.assess import SOME_NOT_GRADED
from minehazard.files import check_output
from minehazard.i18n import N_, _

_RECORD = N_("Record")

ShiftHours = Annotated[
    float, o.option(_RECORD, "HOURS", N_("The length of a shift; by default 8."))
]
ShiftStart = Annotated[
    str, o.option(_RECORD, "HH:MM", N_("When one of the day's shifts begins; by default 00:00."))
]
Dates = Annotated[
    str | None,
    o.option(_RECORD, "ymd|dmy|mdy", N_("The order in a date such as 01/02/24.")),
]
Target = Annotated[
    str | None,
    o.option(
        _RECORD,
        "COLUMN",
        N_("Whether the next shift was hazardous, for a shift table with no largest energies."),
    ),
]


def command(
    file: o.File,
    out: o.Out = None,
    report: o.Report = None,
    charts: o.Charts = None,
    shift_hours: ShiftHours = 8,
    shift_start: ShiftStart = "00:00",
    dates: Dates = None,
    target: Target = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
    column: o.Column = None,
    unit: o.Unit = None,
    set_: o.Set = None,
) -> None:
    from minehazard.reporting.forecast import describe
    from minehazard.tables.writer import TABLE_SUFFIXES
    from minehazard.workflows.forecast import outlook

    o.check_report(report, file)
    if out:
        check_output(out, TABLE_SUFFIXES, file)
    with o.progress_bar(_("Forecasting")) as progress:
        result = outlook(
            file,
            shift_hours=shift_hours,
            shift_start=shift_start,
            dates=dates,
            target=target,
            progress=progress,
            **o.input_keywords(sheet, encoding, column, unit, set_),
        )
    if out:
        result.save(out)
    o.present(describe(result), report, charts, out)
    if result.not_graded:
        raise typer.Exit(SOME_NOT_GRADED)
