"""The steps of the goaf paper."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from minehazard.hazards.goaf import LIMITS
from minehazard.i18n import _, listing, sentences
from minehazard.reporting.document import Block, Chart, Grid, Paragraph, Section
from minehazard.reporting.figures.palette import GREY, INK, MARKERS, grade_fills
from minehazard.reporting.formats import measure, number
from minehazard.reporting.layout import shorten
from minehazard.reporting.select import ranking
from minehazard.reporting.study import parts
from minehazard.studies.goaf import CONFUSION, RANKING, GoafStudy

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def protocol(study: GoafStudy) -> str:
    train, test = map(len, study.split)
    return _(
        "indicators are chosen on all the cases, which are then split once at random into {train} "
        "training and {test} test cases, in the paper's proportions of 79 to 31.",
        train=train,
        test=test,
    )


def sections(study: GoafStudy) -> list[Section]:
    theirs = parts.counts_grid(CONFUSION, study.paper.codes, _("The paper, on its own cases"))
    return [
        Section(_("Choosing indicators by RF-RFE"), _selection(study)),
        parts.by_grade(study.cases, study.kept.tolist()),
        Section(_("Logistic regression and K-means"), [*_equation(study), _bands(study)]),
        Section(_("Confusion matrix"), [theirs, *parts.confusions(study.pair)]),
    ]


def _selection(study: GoafStudy) -> list[Block]:
    text = _(
        "The best subset has {kept} of {count} indicators. The paper's has 7 of 12.",
        kept=len(study.kept),
        count=len(study.cases.predictors),
    )
    ranked = ranking(study.selector, study.cases.predictors, study.kept_share)
    return [Paragraph(text), *ranked, parts.published_order(study, RANKING)]


def _equation(study: GoafStudy) -> list[Block]:
    model, odds = study.model, study.model.predictor_.odds
    rows = [[_("Constant"), measure(model.intercept_)]]
    for column, code, coefficient in zip(odds.columns, odds.codes, model.coef_, strict=True):
        each = study.cases.predictors[study.kept[column]]
        name = each.title if each.ordered else f"{each.title} = {each.show(code)}"
        rows.append([name, measure(coefficient)])
    limits = _(
        "K-means on the training cases' P puts the grade limits at {limits}. The paper's are "
        "{theirs}.",
        limits=listing(number(limit, 3) for limit in model.limits_),
        theirs=listing(LIMITS),
    )
    equation = _("The chance of a dangerous grade is P = 1 / (1 + exp(−Y)).")
    grid = Grid(
        [_("Term of Y"), _("Coefficient")], rows, _("The equation fitted to the training cases")
    )
    return [Paragraph(sentences([equation, limits])), grid]


def _bands(study: GoafStudy) -> Chart:
    titles, truth = parts.grade_titles(study.cases), study.cases.y[study.split[1]]
    fills, model = grade_fills(len(titles)), study.model

    def draw(figure: Figure) -> None:
        axes, edges = figure.subplots(), np.r_[0, model.limits_, 1]
        for grade, low, high in zip(model.classes_, edges, edges[1:], strict=False):
            axes.axhspan(low, high, color=fills[grade], alpha=0.22, lw=0)
            code, beside = study.cases.hazard.grades[grade].short, axes.get_yaxis_transform()
            axes.text(1.01, (low + high) / 2, shorten(code, 12), transform=beside, va="center")
        for limit in model.limits_:
            axes.axhline(limit, color=GREY, linewidth=0.8, linestyle="--")
        for grade in np.unique(truth):
            at = np.flatnonzero(truth == grade)
            look = {
                "mfc": fills[grade],
                "mec": INK,
                "mew": 0.5,
                "label": shorten(titles[grade], 24),
            }
            marker = MARKERS[grade % len(MARKERS)]
            axes.plot(at + 1, study.test_danger[at], marker, clip_on=False, **look)
        axes.set(ylim=(0, 1), xlabel=_("Test case"), ylabel="P")
        axes.locator_params(axis="x", integer=True)
        figure.legend(loc="outside upper center", ncols=4)

    caption = _(
        "P for each test case, against the K-means limits. The band is the grade given, and the "
        "mark is the grade observed."
    )
    return Chart("limits", caption, draw, 3.4)
