"""The steps of the floor water inrush paper."""

from collections.abc import Mapping, Sequence

import numpy as np

from minehazard.i18n import _
from minehazard.reporting import rules
from minehazard.reporting.document import Block, Chart, Grid, Paragraph, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.formats import BLANK, graded, measure, number, percent
from minehazard.reporting.study import parts
from minehazard.studies.results import Pair
from minehazard.studies.water_inrush import (
    COST_SWEEP,
    IMBALANCE_SWEEP,
    RATES,
    Setting,
    WaterInrushStudy,
)

Sweeps = Mapping[str, Mapping[Setting, Pair]]


def protocol(study: WaterInrushStudy) -> str:
    return _(
        "the table is thinned to the stated imbalance (safe cases for each dangerous one) and "
        "split into five random folds; each leaf takes its majority. Where dangerous cases are too "
        "few to thin, safe ones are thinned (our reading). The leak-free folds thin only their "
        "training rows, so compare the two rates and not the accuracy."
    )


def sections(study: WaterInrushStudy) -> list[Section]:
    leaves = {_("Majority leaves"): study.majority, _("Cheaper-class leaves"): study.cheaper}
    with_cart = {**leaves, _("Plain CART"): study.cart}
    legend = _("The paper labels a leaf by its majority; train takes the class that costs less.")
    peak = _("In the paper the true positive rate peaks at a cost of 4 and falls above 10.")
    between = _("The paper gives the costs at 2 and at 6. Those between are our reading.")
    by_cost: list[Block] = [
        Paragraph(peak),
        *_grids(leaves, COST_SWEEP),
        Paragraph(legend, "small"),
    ]
    by_imbalance: list[Block] = [Paragraph(between), *_grids(with_cart, IMBALANCE_SWEEP)]
    cost = _(
        "These come from all the cases, with cheaper-class leaves and a miss cost of {cost}.",
        cost=measure(study.rules_cost),
    )
    found = rules.blocks(study.rules, study.cases.predictors, study.cases.hazard.grades)
    costs = {each: each.cost for each in COST_SWEEP}
    ratios = {each: each.imbalance for each in IMBALANCE_SWEEP}
    by_cost += [
        _chart("cost-true-positives", leaves, costs, RATES[0], _("Miss cost")),
        _chart("cost-true-negatives", leaves, costs, RATES[1], _("Miss cost")),
    ]
    by_imbalance.append(_chart("imbalance", with_cart, ratios, RATES[0], _("Imbalance")))
    return [
        Section(_("The cost of a miss"), by_cost),
        Section(_("Imbalance"), by_imbalance),
        Section(_("Rules"), [Paragraph(cost), *found]),
        *_against_coefficient(study),
    ]


def _grids(sweeps: Sweeps, settings: Sequence[Setting]) -> list[Grid]:
    def grid(column: str, caption: str) -> Grid:
        rows = []
        for each in settings:
            scores = (getattr(sweep[each], column).scores for sweep in sweeps.values())
            rates = (" / ".join(number(100 * own[r].value, 0) for r in RATES) for own in scores)
            rows.append([measure(each.imbalance), measure(each.cost), *rates])
        return Grid([_("Imbalance"), _("Miss cost"), *sweeps], rows, caption)

    return [
        grid(
            "protocol",
            _("Paper's protocol: true positive rate / true negative rate / accuracy (%)"),
        ),
        grid("leak_free", _("Leak-free: true positive rate / true negative rate / accuracy (%)")),
    ]


def _chart(
    name: str, sweeps: Sweeps, places: Mapping[Setting, float], rate: str, axis: str
) -> Chart:
    """One leak-free rate at each of the settings in `places`."""
    lines = [
        parts.series(label, [sweep[each].leak_free for each in places], rate)
        for label, sweep in sweeps.items()
    ]
    if rate == RATES[0]:
        caption = _("Leak-free: the share of dangerous cases found, with 95% intervals.")
        labels = axis, _("True positive rate (%)")
    else:
        caption = _("Leak-free: the share of safe cases called safe, with 95% intervals.")
        labels = axis, _("True negative rate (%)")
    x = list(places.values())
    return charts.curve(name, caption, x, lines, labels, "log" if max(x) > 100 else "linear")


def _against_coefficient(study: WaterInrushStudy) -> list[Section]:
    heading, ts, cases = _("Against the inrush coefficient"), study.coefficient, study.cases
    if ts is None or not (both := (ts.grades >= 0) & (ts.trees >= 0)).any():
        text = _("The cases lack water pressure or aquiclude thickness, so this step is left out.")
        return [Section(heading, [Paragraph(text)])]
    alarm, truth, trees = ts.grades[both] > 0, cases.y[both], ts.trees[both]
    text = _(
        "Counting critical as dangerous, Ts agrees with what was observed in {ts} of {count} "
        "cases. Trees with cheaper-class leaves, which had not seen the case, agree in {trees}. "
        "The paper shows 22 rows, all of which agree with Ts.",
        ts=percent((alarm == truth).mean()),
        trees=percent((trees == truth).mean()),
        count=both.sum(),
    )
    order = np.argsort((ts.trees == cases.y) & ((ts.grades > 0) == cases.y), kind="stable")
    scale = [grade.short for grade in study.paper.grades]
    rows = [
        [
            row,
            "∞" if np.isinf(ts.values[at]) else number(ts.values[at], 3),
            BLANK if ts.grades[at] < 0 else graded(ts.grades[at], scale),
            parts.grade_cell(ts.trees[at], cases),
            parts.grade_cell(cases.y[at], cases),
        ]
        for row, at in zip(parts.row_numbers(cases, order), order, strict=True)
    ]
    header = [_("Row"), "Ts (MPa/m)", _("By Ts"), _("By the trees"), _("Observed")]
    grid = parts.long_grid(header, rows, _("Row by row, disagreements first"))
    return [Section(heading, [Paragraph(text)]), Section(_("Row by row"), [grid], report_only=True)]
