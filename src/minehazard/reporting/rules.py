"""The IF-THEN rules of cost-sensitive trees, in the user's names and units."""

from collections.abc import Sequence

import pandas as pd

from minehazard.files import StrPath
from minehazard.hazards.base import Grade
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _, listing
from minehazard.models.model import Model
from minehazard.predictors.padded import Padded
from minehazard.predictors.vote import Condition, Rule, Vote
from minehazard.reporting.document import Block, Cell, Graded, Grid, Paragraph
from minehazard.reporting.formats import number, percent
from minehazard.tables.writer import write_table

SHOWN = 20


def of_model(model: Model) -> tuple[list[Rule], list[Indicator], list[Grade]] | None:
    """The arguments of `blocks` and `table`, if `model` is cost-sensitive trees."""
    variant, hazard = model.variants[0], model.hazard
    predictor, grades = variant.predictor, list(hazard.grades)
    if isinstance(predictor, Padded):
        grades = [grades[at] for at in predictor.shares.argmax(axis=1)]
        predictor = predictor.inner
    if not isinstance(predictor, Vote):
        return None
    return predictor.rules(), [hazard.by_name[each.name] for each in variant.features], grades


def write_rules(model: Model, path: StrPath) -> None:
    """Write the `table` of `model`'s rules, if it has any."""
    if found := of_model(model):
        write_table(table(*found), path)


def blocks(
    rules: Sequence[Rule], indicators: Sequence[Indicator], grades: Sequence[Grade]
) -> list[Block]:
    """The best supported of `rules`, which are in that order."""
    rows: list[list[Cell]] = [
        [
            _premise(rule, indicators),
            Graded(_verdict(rule, grades), float(rule.dangerous)),
            number(rule.cases, 0),
            percent(rule.right / rule.cases),
        ]
        for rule in rules[:SHOWN]
    ]
    text = _(
        "The trees merge into {count} rules. These {shown} are borne out by the most training "
        "cases, and --rules FILE saves them all. A case meets one rule of each tree, and the trees "
        "vote, so no rule decides alone. The shares are of training cases, and are not accuracy.",
        count=number(len(rules), 0),
        shown=len(rows),
    )
    header = [_("If"), _("Then"), _("Cases"), _("Borne out")]
    return [Paragraph(text), Grid(header, rows, _("The best supported rules"))]


def table(
    rules: Sequence[Rule], indicators: Sequence[Indicator], grades: Sequence[Grade]
) -> pd.DataFrame:
    """Every rule, with the training cases that meet it and bear it out, and the trees it is in."""
    rows = [
        (_premise(r, indicators), _verdict(r, grades), r.cases, r.right, r.trees) for r in rules
    ]
    return pd.DataFrame(rows, columns=["if", "then", "cases", "borne_out", "trees"])


def _premise(rule: Rule, indicators: Sequence[Indicator]) -> str:
    tests = (_test(each, indicators[each.column]) for each in rule.conditions)
    return _(" AND ").join(tests) or _("always")


def _test(condition: Condition, indicator: Indicator) -> str:
    if indicator.scored or condition.codes:
        met = (level.value for level in indicator.levels if condition.holds(level.value))
        sign, value = "=", " / ".join(map(indicator.show, met))
    else:
        sign, value = ">" if condition.above else "≤", indicator.show(condition.threshold)
    text = f"{indicator.words} {sign} {value}"
    return _("{test} (or blank)", test=text) if condition.blank else text


def _verdict(rule: Rule, grades: Sequence[Grade]) -> str:
    side = grades[rule.limit + 1 :] if rule.dangerous else grades[: rule.limit + 1]
    return listing(grade.short for grade in side)
