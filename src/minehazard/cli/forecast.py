"""minehazard forecast"""

from typing import Annotated

import typer

from minehazard.cli import options
from minehazard.i18n import N_, _

_RECORD = N_("Record")

ShiftHours = Annotated[
    float, options.option(_RECORD, "HOURS", N_("The length of a shift; by default 8."))
]
ShiftStart = Annotated[
    str,
    options.option(_RECORD, "HH:MM", N_("When one of the day's shifts begins; by default 00:00.")),
]
Dates = Annotated[
    str | None,
    options.option(_RECORD, "ymd|dmy|mdy", N_("The order in a date such as 01/02/24.")),
]
Target = Annotated[
    str | None,
    options.option(
        _RECORD,
        "COLUMN",
        N_("Whether the next shift was hazardous, for a shift table with no largest energies."),
    ),
]


def command(
    file: options.File,
    out: options.Out = None,
    report: options.Report = None,
    charts: options.Charts = None,
    shift_hours: ShiftHours = 8,
    shift_start: ShiftStart = "00:00",
    dates: Dates = None,
    target: Target = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    unit: options.Unit = None,
    set_: options.Set = None,
) -> None:
    from minehazard.reporting.forecast import describe
    from minehazard.workflows.forecast import outlook

    options.check_report(report, file)
    options.check_table(out, file)
    with options.progress_bar(_("Forecasting")) as progress:
        result = outlook(
            file,
            shift_hours=shift_hours,
            shift_start=shift_start,
            dates=dates,
            target=target,
            progress=progress,
            **options.input_keywords(sheet, encoding, column, unit, set_),
        )
    if out:
        result.save(out)
    options.present(describe(result), report, charts, out)
    if result.not_graded:
        raise typer.Exit(options.SOME_NOT_GRADED)
