"""The options that commands share, and what they all do with a result."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from minehazard.errors import InputError
from minehazard.files import check_output
from minehazard.i18n import N_, _

if TYPE_CHECKING:
    from minehazard.reporting.document import Document

SOME_NOT_GRADED = 1  # The exit status.
_INPUT, _TASK, _OUTPUT = N_("Input"), N_("Task"), N_("Output")


def option(panel: str, metavar: str, help: str, *names: str) -> Any:
    """An option under a heading of the help. `cli.main` translates both."""
    return Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


File = Annotated[
    Path, Argument(metavar="FILE", help=N_("A CSV, TSV, xlsx, xls, ods, ARFF or Parquet file."))
]
Sheet = Annotated[str | None, option(_INPUT, "NAME", N_("The sheet of a workbook."))]
Encoding = Annotated[str | None, option(_INPUT, "NAME", N_("The encoding of a text file."))]
Column = Annotated[
    list[str] | None,
    option(_INPUT, "INDICATOR=HEADER", N_("The column that holds an indicator."), "--column"),
]
Unit = Annotated[
    list[str] | None,
    option(_INPUT, "INDICATOR=UNIT", N_("The unit that a column is in."), "--unit"),
]
Set = Annotated[
    list[str] | None,
    option(_INPUT, "NAME=VALUE", N_("One value for every row, or a hazard's setting."), "--set"),
]

Hazard = Annotated[
    str | None, option(_TASK, "NAME", N_("The hazard that the cases are of."), "--hazard")
]
Target = Annotated[str | None, option(_TASK, "COLUMN", N_("The column of observed grades."))]
Grades = Annotated[str | None, option(_TASK, "BEST,...,WORST", N_("The grades, in order."))]
Group = Annotated[
    str | None, option(_TASK, "COLUMN", N_("The site or source. Each stays whole in validation."))
]
Time = Annotated[
    str | None, option(_TASK, "COLUMN", N_("The date or order. Validation then runs forward."))
]
Dates = Annotated[
    str | None, option(_TASK, "ymd|dmy|mdy", N_("The order in a date such as 01/02/24."))
]
Keep = Annotated[
    str | None, option(_TASK, "A,B", N_("Columns to learn from that would be left out."))
]
Ignore = Annotated[str | None, option(_TASK, "A,B", N_("Columns not to learn from."))]
Categorical = Annotated[
    str | None, option(_TASK, "A,B", N_("Columns whose numbers are codes, not amounts."))
]
Seed = Annotated[int, option(_TASK, "N", N_("The same seed gives the same result."))]
DangerousFrom = Annotated[
    str | None, option(_TASK, "GRADE", N_("The first dangerous grade; by default the middle one."))
]
MissCost = Annotated[
    float | None,
    option(_TASK, "N", N_("The cost of one grade too low, where one too high costs 1.")),
]
Baseline = Annotated[
    str | None, option(_TASK, "COLUMN", N_("The grades that the rule in use today gave."))
]

Out = Annotated[
    Path | None,
    option(_OUTPUT, "FILE", N_("Write the table: .csv, .xlsx, .json or .parquet."), "-o", "--out"),
]
Report = Annotated[Path | None, option(_OUTPUT, "FILE", N_("Write a report: .html or .docx."))]
Rules = Annotated[
    Path | None, option(_OUTPUT, "FILE", N_("Write every rule of cost-sensitive trees as a table."))
]
Charts = Annotated[Path | None, option(_OUTPUT, "FOLDER", N_("Save the charts as SVG and PNG."))]


def _pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in given or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(_("{flag} {text}: write it as NAME=VALUE.", flag=flag, text=text))
        if pairs.setdefault(name.strip(), value.strip()) != value.strip():
            raise InputError(_("{flag} gives {name} two values.", flag=flag, name=name))
    return pairs


def input_keywords(
    sheet: Sheet, encoding: Encoding, column: Column, unit: Unit, set_: Set
) -> dict[str, Any]:
    """The input options as the keywords of the public functions."""
    return {
        "sheet": sheet,
        "encoding": encoding,
        "columns": _pairs("--column", column),
        "units": _pairs("--unit", unit),
        "settings": _pairs("--set", set_),
    }


def check_table(out: Path | None, *inputs: object) -> None:
    """Refuse a table that cannot be written before the work starts."""
    if out:
        from minehazard.tables.writer import TABLE_SUFFIXES

        check_output(out, TABLE_SUFFIXES, *inputs)


def check_rules(rules: Path | None, method: str, *inputs: object) -> None:
    if rules and method != "cost-trees":
        raise InputError(_("Only the method cost-trees has rules to save."))
    check_table(rules, *inputs)


def check_report(report: Path | None, *inputs: object) -> None:
    """Refuse a report that cannot be written before the work starts."""
    if report:
        from minehazard.reporting.output import REPORT_SUFFIXES

        check_output(report, REPORT_SUFFIXES, *inputs)


def present(
    document: "Document",
    report: Path | None = None,
    charts: Path | None = None,
    *written: Path | None,
) -> None:
    """Write the report and charts, show `document`, and name those and the files `written`."""
    from minehazard.reporting.output import write_charts, write_report
    from minehazard.reporting.render.terminal import show

    if report:
        write_report(document, report)
    if charts:
        write_charts(document, charts)
    show(document)
    if paths := list(filter(None, [*written, report, charts])):
        print("", *(_("Wrote {file}", file=path) for path in paths), sep="\n")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A `progress` callback that draws a bar on a terminal, and None elsewhere."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
