"""minehazard compare"""

from typing import Annotated, Any

from minehazard.cli import options
from minehazard.cli.task import with_task
from minehazard.i18n import N_, _

Methods = Annotated[
    str | None,
    options.option(
        N_("Task"), "A,B", N_("Any of train's methods, svm, knn and xgboost; by default all.")
    ),
]


@with_task
def command(
    file: options.File,
    methods: Methods = None,
    out: options.Out = None,
    report: options.Report = None,
    charts: options.Charts = None,
    **keywords: Any,
) -> None:
    from minehazard.reporting.compare import assumptions, describe
    from minehazard.tables.output import Look
    from minehazard.tables.writer import write_table
    from minehazard.workflows.compare import comparison

    options.check_table(out, file)
    options.check_report(report, file)
    with options.progress_bar(_("Comparing")) as progress:
        done = comparison(file, methods=methods, progress=progress, **keywords)
    if out:
        write_table(done.table, out, Look(about=assumptions(done)))
    options.present(describe(done), report, charts, out)
