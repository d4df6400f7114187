"""minehazard check"""

from typing import Any

from minehazard.cli import options
from minehazard.cli.task import with_task


@with_task
def command(
    file: options.File, out: options.Out = None, report: options.Report = None, **keywords: Any
) -> None:
    from minehazard.reporting.check import describe
    from minehazard.tables.writer import write_table
    from minehazard.workflows.check import check

    options.check_table(out, file)
    options.check_report(report, file)
    done = check(file, **keywords)
    if out:
        write_table(done.table, out)
    options.present(describe(done), report, None, out)
