"""The steps of the mining seismicity paper."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from minehazard.arrays import Mask
from minehazard.i18n import _, capital
from minehazard.reporting.document import Block, Chart, Grid, Paragraph, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.figures.palette import BLUE, ORANGE
from minehazard.reporting.formats import BLANK, interval, measure, number, percent
from minehazard.reporting.layout import shorten
from minehazard.reporting.scores import score
from minehazard.studies.results import Outcome
from minehazard.studies.seismic import SeismicStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def protocol(study: SeismicStudy) -> str:
    return _("five random folds, which let a model learn from later shifts than it is tested on.")


def sections(study: SeismicStudy) -> list[Section]:
    return [
        Section(_("The five methods"), _methods(study)),
        Section(_("Accuracy for each class"), _by_class(study)),
        Section(_("Shifts above 10⁴ J"), _summary(study)),
        Section(_("Is the label linear in any column?"), [_linearity(study)], report_only=True),
        Section(_("The mine's own ratings"), _ratings(study)),
    ]


def _methods(study: SeismicStudy) -> list[Block]:
    rows = [
        [
            name,
            number(result.training_nmse, 3),
            number(result.test_nmse, 3),
            score("nmse", result.leak_free_nmse),
            percent(result.training_error, 1),
            percent(result.pair.protocol.error.value, 1),
            interval(*result.pair.leak_free.error, lambda share: percent(share, 1)),
        ]
        for name, result in study.results.items()
    ]
    header = [
        _("Method"),
        *(_("Training NMSE"), _("Test NMSE"), _("Leak-free NMSE")),
        *(_("Training error"), _("Test error"), _("Leak-free error")),
    ]
    results = study.results.values()
    panels = [
        charts.Series(_("Test NMSE"), [each.test_nmse for each in results]),
        charts.Series(_("Leak-free NMSE"), *np.array([each.leak_free_nmse for each in results]).T),
    ]
    caption = _(
        "NMSE of each method. To the right of the line, it is worse than guessing the mean."
    )
    return [
        Grid(header, rows, _("NMSE is of the stated probability of danger (our reading)")),
        charts.comparison(list(study.results), panels, caption, reference=1),
    ]


def _by_class(study: SeismicStudy) -> list[Block]:
    rows = [
        [
            capital(_(subset)),
            name,
            *(
                _right(outcome, chosen, grade)
                for outcome in (result.pair.protocol, result.pair.leak_free)
                for grade in (0, 1)
            ),
        ]
        for subset, chosen in study.subsets.items()
        for name, result in study.results.items()
    ]
    grades = [grade.short for grade in study.cases.hazard.grades]
    columns = _("Paper's protocol, {grade}"), _("Leak-free, {grade}")
    header = [_("Shifts"), _("Method"), *(c.format(grade=g) for c in columns for g in grades)]
    note = _(
        "The paper reports over 90% on quiet shifts and poor accuracy on hazardous ones. Our "
        "reading: E is the geophone energy, and each subset scores the same held-out answers."
    )
    return [Grid(header, rows, _("Share graded right, and of how many")), Paragraph(note, "small")]


def _right(outcome: Outcome, chosen: Mask, grade: int) -> str:
    trial = outcome.trial
    among = chosen[trial.rows] & (trial.scorer.truth == grade)
    if not among.any():
        return BLANK
    return f"{percent((outcome.grades[:, among] == grade).mean(), 1)} ({among.sum():,})"


def _summary(study: SeismicStudy) -> list[Block]:
    cases, chosen = study.cases, study.energetic
    if not chosen.any():
        return [
            Paragraph(_("No case has a geophone energy above 10⁴ J, so this step is left out."))
        ]
    text = _(
        "{count} shifts ({share}) have a geophone energy above 10⁴ J, and {hazardous} of them come "
        "before a hazardous shift. The paper gives 78.8% and 8.2%.",
        count=number(chosen.sum(), 0),
        share=percent(chosen.mean(), 1),
        hazardous=percent(cases.y[chosen].mean(), 1),
    )
    rows = []
    for each, column in zip(cases.predictors, cases.X[chosen].T, strict=True):
        if not each.levels and len(known := column[~np.isnan(column)]):
            figures = *np.quantile(known, [0, 0.25, 0.5, 0.75, 1]), known.mean()
            rows.append([each.title, *map(measure, figures)])
    header = [_("Indicator"), _("Least"), "25%", _("Median"), "75%", _("Most"), _("Mean")]
    return [Paragraph(text), Grid(header, rows, _("The indicators in those shifts"))]


def _linearity(study: SeismicStudy) -> Chart:
    cases = study.cases
    shown = cases.predictors[: charts.MOST_PANELS]
    down = math.ceil(len(shown) / 3)

    def panel(axes: Axes, column: int) -> None:
        known = ~np.isnan(cases.X[:, column])
        x, y = cases.X[known, column], cases.y[known]
        scatter = np.random.default_rng(0).uniform(-0.12, 0.12, len(y))
        axes.plot(x, y + scatter, ".", color=BLUE, alpha=0.3, markersize=3, mew=0, rasterized=True)
        if np.ptp(y):
            r, ends = np.corrcoef(x, y)[0, 1], np.array([x.min(), x.max()])
            axes.plot(ends, y.mean() + r * y.std() / x.std() * (ends - x.mean()), color=ORANGE)
            axes.text(0.03, 0.62, f"r = {number(r)}", transform=axes.transAxes, fontsize=8)
        axes.set(title=shorten(shown[column].title, 33), yticks=[0, 1], ylim=(-0.25, 1.25))
        axes.locator_params(axis="x", nbins=4, integer=shown[column].scored)

    def draw(figure: Figure) -> None:
        for column in range(len(shown)):
            panel(figure.add_subplot(down, min(len(shown), 3), column + 1), column)

    caption = _(
        "The label (1 is dangerous) against each column, with the best straight line and the "
        "correlation r. The dots are scattered a little so that they can be seen."
    )
    return Chart("linearity", caption, draw, 0.3 + 1.6 * down)


def _ratings(study: SeismicStudy) -> list[Block]:
    if not study.ratings:
        return [Paragraph(_("The cases have no ratings from a to d, so this step is left out."))]
    shifts = _("labelled hazardous"), _("the shift after those"), _("all")
    rows = [
        [study.paper.by_name[name].title, which, number(counts.sum(), 0)]
        + [percent(count / counts.sum() if counts.any() else math.nan, 1) for count in counts]
        for name, table in study.ratings.items()
        for which, counts in zip(shifts, table, strict=True)
    ]
    caption = _("Ratings, from a (no hazard) to d (state of danger)")
    return [Grid([_("Rating"), _("Shifts"), _("Cases"), *"abcd"], rows, caption)]
