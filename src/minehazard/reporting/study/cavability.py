"""The steps of the top-coal cavability paper."""

import numpy as np

from minehazard.i18n import _
from minehazard.reporting.document import Block, Grid, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.formats import number, percent
from minehazard.reporting.study import parts
from minehazard.studies.cavability import RANKING, CavabilityStudy


def protocol(study: CavabilityStudy) -> str:
    return _(
        "random cross-validation with 2 to 10 folds (our reading), of which the best is reported. "
        "Here that is {count} folds; in the paper it is 5.",
        count=study.best_folds,
    )


def sections(study: CavabilityStudy) -> list[Section]:
    return [
        parts.by_grade(study.cases, range(len(study.cases.predictors))),
        Section(_("Number of folds"), _folds(study)),
        Section(_("Confusion matrix"), parts.confusions(study.best)),
        Section(_("Importance"), _importance(study)),
        parts.new_cases(
            study.new_cases, study.cases, _("The paper grades 5 of 5 new faces right.")
        ),
    ]


def _folds(study: CavabilityStudy) -> list[Block]:
    rows = [
        [str(count), percent(o.scores["accuracy"].value, 1), number(o.scores["kappa"].value, 3)]
        for count, o in study.by_folds.items()
    ]
    line = parts.series(_("Accuracy"), list(study.by_folds.values()), "accuracy")
    caption = _(
        "Accuracy by the number of folds, with its 95% interval. The number of folds is no "
        "property of the model, so picking the best only flatters the score."
    )
    labels, mark = (_("Folds"), _("Accuracy (%)")), (study.best_folds, _("Best"))
    return [
        Grid(
            [_("Folds"), _("Accuracy"), _("Cohen's kappa")],
            rows,
            _("Scores by the number of folds"),
        ),
        charts.curve("folds", caption, list(study.by_folds), [line], labels, mark=mark),
    ]


def _importance(study: CavabilityStudy) -> list[Block]:
    names = [each.title for each in study.cases.predictors]
    axis = _("Fall in accuracy when permuted")
    order = np.argsort(-study.importances, kind="stable")
    rows = [[names[at], number(study.importances[at], 3)] for at in order]
    return [
        Grid([_("Indicator"), axis], rows, _("Importance in the forest on all the cases")),
        charts.importance(names, charts.Series(axis, study.importances)),
        parts.published_order(study, RANKING),
    ]
