"""A selection of indicators as a document."""

from collections.abc import Sequence

import numpy as np

from minehazard.arrays import Floats
from minehazard.estimators.rfe import ForestRFE
from minehazard.hazards.goaf import PAPER
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _, listing, sentences
from minehazard.reporting.card import against_rules, beside_rules
from minehazard.reporting.check import findings
from minehazard.reporting.closing import closing
from minehazard.reporting.document import Block, Document, Grid, Paragraph, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.formats import number, percent
from minehazard.reporting.scores import how_tested, score
from minehazard.workflows.select import Selection


def describe(selection: Selection) -> Document:
    cases, card = selection.check.cases, selection.card
    chosen = [cases.hazard.by_name[name].words for name in selection.chosen]
    verdict = {
        -1: _("On unseen cases, selecting does better than using them all."),
        0: _("On unseen cases, selecting is not clearly better or worse than using them all."),
        1: _("On unseen cases, selecting does worse than using them all. Keep measuring them."),
    }[selection.difference.sign]
    difference = score("weighted_error", selection.difference)
    change = _("It changes the weighted error by {difference}.", difference=difference)
    conclusion: list[Block] = [
        against_rules(_("A forest on the selected indicators"), card.baselines, cases.hazard),
        Paragraph(
            _(
                "RF-RFE keeps {kept} of {count} indicators: {names}.",
                kept=len(chosen),
                count=len(cases.predictors),
                names=listing(chosen, most=len(chosen)),
            ),
            "lead",
        ),
        Paragraph(sentences([verdict, change])),
    ]
    forests = {
        _("Forest, selected in each fold"): card.scores,
        _("Forest, all indicators"): selection.with_all,
    }
    caption = _("Forests with and without selection, beside the simple rules")
    trust = [
        Paragraph(how_tested(card.protocol)),
        *beside_rules(forests, card, cases.hazard, caption),
    ]
    return Document(
        _("Which indicators are worth measuring"),
        [
            Section(_("Conclusion"), conclusion),
            Section(
                _("Ranking"), ranking(selection.selector, cases.predictors, selection.kept_share)
            ),
            Section(_("Scores on unseen cases"), trust),
            *findings(selection.check),
            closing(cases.sheet.name, cases.fingerprint, [(_("Seed"), str(card.seed))], [_(PAPER)]),
        ],
        cases.sheet.name,
    )


def ranking(
    selector: ForestRFE, predictors: Sequence[Indicator], kept_share: Floats
) -> list[Block]:
    """The order of elimination as a table, a curve and bars of importance."""
    kept, fall = selector.get_support(), _("Fall in accuracy when permuted")
    header = [_("Indicator"), fall, _("Out-of-bag accuracy"), _("Kept"), _("Kept in the folds")]
    rows = [
        [
            predictors[column].title,
            number(selector.importances_[column], 3),
            percent(accuracy, 1),
            _("yes") if kept[column] else "",
            percent(kept_share[column]),
        ]
        for column, accuracy in zip(selector.order_, selector.scores_, strict=True)
    ]
    note = _(
        "Out-of-bag accuracy is with an indicator and all above it. It chose the subset and does "
        "not keep groups or near-duplicates apart, so it flatters. An indicator that few folds "
        "keep may have been chosen by luck."
    )
    curve = charts.curve(
        "rfe",
        _("Out-of-bag accuracy as the least important indicator is dropped, from right to left."),
        np.arange(1, len(predictors) + 1),
        [charts.Series(_("Accuracy"), 100 * selector.scores_)],
        (_("Indicators"), _("Out-of-bag accuracy (%)")),
        mark=(int(kept.sum()), _("Best")),
    )
    names = [each.title for each in predictors]
    bars = charts.importance(names, charts.Series(fall, selector.importances_))
    grid = Grid(header, rows, _("The indicators, from the last to be dropped to the first"))
    return [grid, Paragraph(note, "small"), curve, bars]
