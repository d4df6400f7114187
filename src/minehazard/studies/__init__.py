"""One module a paper: its experiment on any graded table, beside a leak-free validation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minehazard.progress import Progress
    from minehazard.studies.results import Study
    from minehazard.tables.sheet import Source


def study(hazard: str, source: "Source", **keywords: Any) -> "Study":
    """Rerun the paper behind `hazard` on a path or a DataFrame of graded cases.

    The cases are of `hazard`, unless `cases_of` names another or `target` and `grades` describe a
    table of your own. The other keywords are those of `train`. `new_cases` is a second table, for
    the rockburst or cavability paper's model to grade. The result's `table` has each figure as the
    paper reports it, as its protocol gives it here, and as leak-free validation gives it.
    """
    done = rerun(hazard, source, **keywords)
    done.check.warn()
    return done


def rerun(
    hazard: str,
    source: "Source",
    *,
    cases_of: str | None = None,
    new_cases: "Source | None" = None,
    progress: "Progress | None" = None,
    **keywords: Any,
) -> "Study":
    """`study`, for a caller that shows the check itself."""
    from minehazard import hazards
    from minehazard.errors import InputError
    from minehazard.i18n import _
    from minehazard.studies.bench import Bench

    paper = hazards.get(hazard)
    if new_cases is not None and paper.name not in ("rockburst", "cavability"):
        raise InputError(_("Only the rockburst and cavability papers grade new cases."))
    own_table = keywords.get("target") is not None and keywords.get("grades") is not None
    keywords["hazard"] = cases_of or (None if own_table else paper.name)
    bench = Bench.read(paper, source, new_cases, progress, keywords)
    return import_module(f"{__name__}.{paper.name.replace('-', '_')}").run(bench)
