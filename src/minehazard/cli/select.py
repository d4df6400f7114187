"""minehazard select"""

from typing import Any

from minehazard.cli import options
from minehazard.cli.task import with_task
from minehazard.i18n import _


@with_task
def command(
    file: options.File,
    report: options.Report = None,
    charts: options.Charts = None,
    **keywords: Any,
) -> None:
    from minehazard.reporting.select import describe
    from minehazard.workflows.select import selection

    options.check_report(report, file)
    with options.progress_bar(_("Selecting")) as progress:
        done = selection(file, progress=progress, **keywords)
    options.present(describe(done), report, charts)
