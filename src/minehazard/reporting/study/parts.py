"""Tables and charts that more than one study shows."""

from collections.abc import Sequence

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.i18n import _, listing
from minehazard.reporting.document import Block, Cell, Grid, Paragraph, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.formats import BLANK, graded, measure
from minehazard.studies.new_cases import NewCases
from minehazard.studies.results import Outcome, Pair, Study
from minehazard.workflows.cases import Cases

MOST_ROWS = 100


def grade_titles(cases: Cases) -> list[str]:
    return [grade.title for grade in cases.hazard.grades]


def grade_cell(grade: int, cases: Cases) -> Cell:
    return BLANK if grade < 0 else graded(grade, [each.short for each in cases.hazard.grades])


def row_numbers(cases: Cases, rows: Ints) -> list[str]:
    """Where these cases are in the user's file."""
    return [str(row) for row in cases.sheet.rows[cases.positions[rows]]]


def long_grid(header: Sequence[str], rows: Sequence[Sequence[Cell]], caption: str) -> Grid:
    """A table of cases, cut short if there are many."""
    if len(rows) > MOST_ROWS:
        text = _("{caption} ({shown} of {total} are shown.)")
        caption = text.format(caption=caption, shown=MOST_ROWS, total=len(rows))
    return Grid(header, rows[:MOST_ROWS], caption)


def by_grade(cases: Cases, columns: Sequence[int]) -> Section:
    """The spread of those of these predictors that are amounts, grade by grade."""
    chosen = [at for at in columns if cases.predictors[at].ordered]
    amounts = {cases.predictors[at].title: cases.X[:, at] for at in chosen}
    spreads = [charts.distributions(amounts, cases.y, grade_titles(cases))] if amounts else []
    return Section(_("Indicators by grade"), spreads, report_only=True)


def counts_grid(counts: Floats, grades: Sequence[str], caption: str) -> Grid:
    header = [_("Observed"), *(_("Given {grade}", grade=grade) for grade in grades)]
    rows: list[list[Cell]] = [
        [graded(at, grades), *map(measure, row)] for at, row in enumerate(counts.round(1))
    ]
    return Grid(header, rows, caption)


def confusions(pair: Pair) -> list[Block]:
    """The counts under the paper's protocol, and a chart of the leak-free ones."""
    cases = pair.protocol.trial.cases
    grades = [grade.short for grade in cases.hazard.grades]
    caption = _("Leak-free: cases by the grade observed and the grade given, on average.")
    return [
        counts_grid(pair.protocol.confusion, grades, _("The paper's protocol on this file")),
        charts.confusion(pair.leak_free.confusion, grade_titles(cases), caption),
    ]


def series(name: str, outcomes: Sequence[Outcome], score: str) -> charts.Series:
    """One score of each outcome with its interval, in per cent."""
    return charts.Series(name, *100 * np.array([each.scores[score] for each in outcomes]).T)


def published_order(study: Study, names: Sequence[str]) -> Paragraph:
    words = listing(study.paper.by_name[name].words for name in names)
    return Paragraph(_("The paper's order on its own cases: {names}.", names=words), "small")


def new_cases(new: NewCases | None, cases: Cases, reported: str) -> Section:
    """`reported` is a sentence on the paper's own new cases."""
    if new is None:
        advice = _("To repeat this step, name a table of further cases with --new-cases.")
        return Section(_("New cases"), [Paragraph(reported), Paragraph(advice)])
    known = (new.observed >= 0) & (new.given >= 0)
    tally = _(
        "In {file}, the model grades {right} of {count} cases as observed, and {low} too low.",
        file=new.source,
        right=(new.given == new.observed)[known].sum(),
        count=known.sum(),
        low=(new.given < new.observed)[known].sum(),
    )
    rows = [
        [str(row), grade_cell(observed, cases), grade_cell(given, cases)]
        for row, observed, given in zip(new.rows, new.observed, new.given, strict=True)
    ]
    grid = long_grid([_("Row"), _("Observed"), _("Likely grade")], rows, _("The new cases"))
    said = [reported, tally] if known.any() else [reported]
    return Section(_("New cases"), [*map(Paragraph, said), grid])
