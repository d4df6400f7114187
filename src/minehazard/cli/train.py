"""minehazard train"""

from pathlib import Path
from typing import Annotated, Any

from minehazard.cli import options
from minehazard.cli.task import with_task
from minehazard.files import check_output
from minehazard.i18n import N_, _

Out = Annotated[
    Path, options.option(N_("Output"), "MODEL", N_("Where to save the model: .mhz."), "-o", "--out")
]
Method = Annotated[
    str,
    options.option(
        N_("Task"),
        "NAME",
        N_(
            "auto (the default), ordinal, forest, cost-trees, logistic-kmeans, entropy-lightgbm, "
            "lightgbm, tree or bagging."
        ),
    ),
]


@with_task
def command(
    file: options.File,
    out: Out,
    method: Method = "auto",
    rules: options.Rules = None,
    report: options.Report = None,
    charts: options.Charts = None,
    **keywords: Any,
) -> None:
    check_output(out, [".mhz"], file)
    options.check_rules(rules, method, file)
    options.check_report(report, file)
    from minehazard.reporting.rules import write_rules
    from minehazard.reporting.train import describe
    from minehazard.workflows.train import training

    with options.progress_bar(_("Training")) as progress:
        done = training(file, method=method, progress=progress, **keywords)
    done.model.save(out)
    if rules:
        write_rules(done.model, rules)
    options.present(describe(done), report, charts, out, rules)
