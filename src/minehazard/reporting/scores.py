"""Scores, rules and validation in words, the same in every document."""

from collections.abc import Iterable, Mapping, Sequence

from minehazard.hazards.base import Hazard
from minehazard.i18n import N_, _, capital, listing, sentences
from minehazard.models.card import Protocol
from minehazard.reporting.document import Grid, Paragraph
from minehazard.reporting.formats import interval, number, percent
from minehazard.validation.estimate import UNKNOWN, Estimate

LABELS = {
    "weighted_error": N_("Weighted error"),
    "miss_rate": N_("Miss rate"),
    "false_alarm_rate": N_("False alarm rate"),
    "accuracy": N_("Assessed grade right"),
    "likely_accuracy": N_("Likely grade right"),
    "coverage": N_("Range holds the truth"),
    "worst_coverage": N_("Range holds the worst grade when it occurs"),
    "width": N_("Grades in a range"),
    "kappa": N_("Cohen's kappa"),
    "quadratic_kappa": N_("Quadratic kappa"),
    "auc": N_("AUC, dangerous against the rest"),
    "rps": N_("Ranked probability score (RPS)"),
    "nmse": N_("Normalised mean squared error (NMSE)"),
}
HEADLINE = ("weighted_error", "miss_rate", "false_alarm_rate", "accuracy")
_DECIMALS = {
    "weighted_error": 2,
    "width": 1,
    "kappa": 2,
    "quadratic_kappa": 2,
    "auc": 2,
    "rps": 3,
    "nmse": 2,
}


def score(name: str, estimate: Estimate) -> str:
    """A score with its interval. Any that has no decimals of its own is a share."""
    if name in _DECIMALS:
        return interval(*estimate, lambda value: number(value, _DECIMALS[name]))
    return interval(*estimate, percent)


def score_grid(
    rows: Iterable[tuple[str, Mapping[str, Estimate]]], names: Sequence[str], caption: str = ""
) -> Grid:
    """A row for each thing scored, and a column for each of `names`."""
    cells = [
        [label, *(score(name, scores.get(name, UNKNOWN)) for name in names)]
        for label, scores in rows
    ]
    return Grid(["", *(_(LABELS[name]) for name in names)], cells, caption)


def rule_name(kind: str, name: str, hazard: Hazard) -> str:
    """A simple rule inside a sentence. `kind` and `name` are as in `Baseline`."""
    grade = next((grade.short for grade in hazard.grades if grade.code == name), name)
    if kind == "majority":
        return _("always {grade} (the commonest)", grade=grade)
    if kind == "cautious":
        return _("always {grade} (the cheapest)", grade=grade)
    if kind == "formula":
        return _("the built-in assessment")
    if kind == "column":
        return _("your present rule ({column})", column=name)
    return _(name) if kind == "criterion" else name


def row_name(kind: str, name: str, cases: int, protocol: Protocol, hazard: Hazard) -> str:
    """A rule at the head of a row, with its own count where it could not grade every case."""
    words = capital(rule_name(kind, name, hazard)) if kind != "method" else name
    if cases == protocol.tested:
        return words
    return _("{rule}, on {count} cases", rule=words, count=cases)


def how_tested(protocol: Protocol) -> str:
    values = vars(protocol) | {"tested": number(protocol.tested, 0)}
    if protocol.kind == "time":
        values["column"] = protocol.column or _("row number")
        return _(
            "The last {tested} cases by “{column}” were graded in {folds} blocks, each by a model "
            "that had seen only earlier cases.",
            **values,
        )
    if protocol.kind == "groups":
        how = _(
            "Each of {tested} cases was graded by a model that had seen nothing of its "
            "“{column}” ({groups} groups in {folds} folds).",
            **values,
        )
    else:
        how = _(
            "Each of {tested} cases was graded by a model that had seen neither it nor any "
            "near-duplicate of it ({folds} folds). A new site may fare worse.",
            **values,
        )
    again = _("The figures are means over {repeats} deals of the folds.", **values)
    return sentences([how, again if protocol.repeats > 1 else ""])


def meanings(hazard: Hazard, dangerous_from: int, costs: Sequence[float]) -> Paragraph:
    """What the headline scores count, and at what costs."""
    text = _(
        "Dangerous means {grades}. The miss rate is the share of dangerous cases graded as not "
        "dangerous, and the false alarm rate is the reverse. Weighted error is the mean cost of a "
        "grade, where a step too high costs 1 and a step too low costs {costs}. Lower is better "
        "for all three. Brackets hold 95% intervals.",
        grades=listing(grade.short for grade in hazard.grades[dangerous_from:]),
        costs=hazard.costs_in_words(costs),
    )
    return Paragraph(text, "small")
