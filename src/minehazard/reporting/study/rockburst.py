"""The steps of the rockburst paper."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from minehazard.i18n import _, sentences
from minehazard.reporting.document import Block, Chart, Grid, Paragraph, Section
from minehazard.reporting.figures.palette import BLUE, INK, ORANGE, SERIES
from minehazard.reporting.formats import interval, measure, number, percent
from minehazard.reporting.study import parts
from minehazard.studies.rockburst import MAIN, REPORTED, RockburstStudy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MATRIX_ROWS = 10


def protocol(study: RockburstStudy) -> str:
    train, test = map(len, study.split)
    return _(
        "one random split into {train} training and {test} test cases, in the paper's "
        "proportions of 150 to 29.",
        train=train,
        test=test,
    )


def sections(study: RockburstStudy) -> list[Section]:
    shaft = _(
        "The paper applies its model to the Zhongnanshan ventilation shaft, and reports broad "
        "agreement with what happened."
    )
    chosen = [[name, measure(value)] for name, value in study.parameters.items()]
    tuning = _(
        "Optuna chose these by cross-validation inside the training cases. The ranges searched "
        "and the measure, log loss, are our reading."
    )
    return [
        Section(_("Entropy weights"), [_weights(study)]),
        Section(_("Weighted matrix"), [_matrix(study)], report_only=True),
        Section(
            _("Tuned parameters"),
            [Paragraph(tuning), Grid([_("Parameter"), _("Value")], chosen, _("The tuned model"))],
        ),
        Section(_("What one split can show"), _luck(study)),
        Section(_("Test cases"), [_test_cases(study)], report_only=True),
        parts.new_cases(study.new_cases, study.cases, shaft),
    ]


def _weights(study: RockburstStudy) -> Grid:
    weighter = study.weighter
    rows = [
        [each.title, _("yes") if scale < 0 else "", *(number(x, 4) for x in (e, 1 - e, weight))]
        for each, scale, e, weight in zip(
            study.cases.predictors,
            weighter.scale_,
            weighter.entropies_,
            weighter.weights_,
            strict=True,
        )
    ]
    header = [_("Indicator"), _("Larger is safer"), _("Entropy e"), "1 − e", _("Weight")]
    return Grid(header, rows, _("From all the cases, as in the paper"))


def _matrix(study: RockburstStudy) -> Grid:
    cases, first = study.cases, np.arange(_MATRIX_ROWS)
    weighted = study.weighter.transform(cases.X[first])
    rows = [
        [row, *(number(value, 4) for value in values), parts.grade_cell(grade, cases)]
        for row, values, grade in zip(
            parts.row_numbers(cases, first), weighted, cases.y[first], strict=True
        )
    ]
    header = [_("Row"), *(each.symbol or each.title for each in cases.predictors), _("Observed")]
    return Grid(header, rows, _("The first cases, scaled from 0 to 1 and weighted"))


def _test_cases(study: RockburstStudy) -> Grid:
    cases, test = study.cases, study.split[1]
    grades = np.column_stack([cases.y[test], *study.given.values()])
    rows = [
        [row, *(parts.grade_cell(grade, cases) for grade in own)]
        for row, own in zip(parts.row_numbers(cases, test), grades, strict=True)
    ]
    header = [_("Row"), _("Observed"), *study.given]
    return parts.long_grid(header, rows, _("Each model's grade for each test case"))


def _luck(study: RockburstStudy) -> list[Block]:
    spread = _(
        "Over {count} random splits, untuned LightGBM averages {weighted} with the entropy weights "
        "and {plain} without: rescaling a column cannot help a tree. Single splits run from {low} "
        "to {high}.",
        count=len(study.plain),
        weighted=percent(study.weighted.mean(), 1),
        plain=percent(study.plain.mean(), 1),
        low=percent(study.plain.min()),
        high=percent(study.plain.max()),
    )
    gain = _(
        "Leak-free, weights and tuning together change accuracy by {points} percentage points.",
        points=interval(*study.gain, lambda share: number(100 * share, 1)),
    )

    def draw(figure: Figure) -> None:
        axes, width = figure.subplots(), 100 / len(study.split[1])
        for scores, colour, shift, label in (
            (study.plain, SERIES[3], -0.2, _("Without weights")),
            (study.weighted, BLUE, 0.2, _("With weights")),
        ):
            values, counts = np.unique(100 * scores, return_counts=True)
            axes.bar(values + shift * width, counts, 0.4 * width, color=colour, label=label)
        axes.axvline(100 * study.lines[0].leak_free.value, color=ORANGE, label=_("Leak-free"))
        axes.axvline(100 * REPORTED[MAIN], color=INK, linestyle="--", label=_("Paper reports"))
        axes.set(xlabel=_("Accuracy (%)"), ylabel=_("Splits"))
        axes.locator_params(axis="y", integer=True)
        figure.legend(loc="outside upper center", ncols=4)

    caption = _("Untuned LightGBM on random splits. The lines are for the paper's tuned model.")
    return [Paragraph(sentences([spread, gain])), Chart("splits", caption, draw, 2.8)]
