"""A validation card in words, tables and charts: for `train`, `info` and the assessment report."""

from collections.abc import Mapping, Sequence

import numpy as np

from minehazard.hazards.base import Hazard
from minehazard.i18n import _, listing, sentences
from minehazard.models.card import Baseline, Card
from minehazard.reporting.document import Block, Cell, Facts, Grid, Paragraph, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.formats import graded, interval, number, percent
from minehazard.reporting.scores import (
    HEADLINE,
    LABELS,
    how_tested,
    meanings,
    row_name,
    rule_name,
    score,
    score_grid,
)
from minehazard.validation.estimate import Estimate

_FEW_GROUPS = 10


def verdict(card: Card, hazard: Hazard) -> Paragraph:
    """Whether the model beats the simple rules. It is a warning where it does not."""
    return against_rules(_("This model"), card.baselines, hazard)


def against_rules(subject: str, baselines: Sequence[Baseline], hazard: Hazard) -> Paragraph:
    """Judge `subject` by its paired differences in weighted error."""

    def names(sign: int) -> str:
        rules = (rule for rule in _strongest_first(baselines) if rule.difference.sign == sign)
        return listing(rule_name(rule.kind, rule.name, hazard) for rule in rules)

    worse, level, better = names(1), names(0), names(-1)
    if not worse and not level:
        text = _(
            "{model} beats every simple rule on unseen cases: {rules}.", model=subject, rules=better
        )
        return Paragraph(text, "lead")
    parts = [
        _("{model} is not shown to beat the simple rules.", model=subject),
        worse and _("On unseen cases it is clearly worse than: {rules}.", rules=worse),
        level and _("The cases cannot tell it apart from: {rules}.", rules=level),
        better and _("It does beat: {rules}.", rules=better),
    ]
    return Paragraph(sentences(parts), "warning")


def _strongest_first(baselines: Sequence[Baseline]) -> list[Baseline]:
    return sorted(baselines, key=lambda rule: -rule.difference.value)


def beside_rules(
    own: Mapping[str, Mapping[str, Estimate]], card: Card, hazard: Hazard, caption: str
) -> list[Block]:
    """The scores in `own`, by their row's name, above those of the card's simple rules."""
    rules = [
        (row_name(rule.kind, rule.name, rule.cases, card.protocol, hazard), rule.scores)
        for rule in _strongest_first(card.baselines)
    ]
    return [
        score_grid([*own.items(), *rules], HEADLINE, caption),
        meanings(hazard, card.dangerous_from, card.costs),
    ]


def conclusion(card: Card, hazard: Hazard) -> list[Block]:
    """The verdict, then the scores that matter most in plain words, then any reason for doubt."""
    text = _(
        "On cases that it had not seen, it missed {missed} of the dangerous ones and raised a "
        "false alarm on {alarms} of the others. Its range held the true grade in {held} of cases.",
        missed=score("miss_rate", card.score("miss_rate")),
        alarms=score("false_alarm_rate", card.score("false_alarm_rate")),
        held=score("coverage", card.score("coverage")),
    )
    both_kinds = card.score("miss_rate").known and card.score("false_alarm_rate").known
    one_kind = _(
        "The tested cases were all dangerous, or none was, so they cannot show whether the model "
        "tells the two apart."
    )
    summary = Paragraph(text) if both_kinds else Paragraph(one_kind, "warning")
    return [verdict(card, hazard), summary, *_doubts(card, hazard)]


def _doubts(card: Card, hazard: Hazard) -> list[Block]:
    doubts = []
    if card.unseen:
        doubts.append(
            _(
                "No training case had grade {grades}. The model cannot recognise it, which does "
                "not mean that it cannot occur.",
                grades=listing(hazard.grades[grade].title for grade in card.unseen),
            )
        )
    if card.give_aways:
        doubts.append(
            _(
                "Nearly every grade follows from {columns} alone. If the grades were worked out "
                "that way, the scores show only that the model has learned the rule.",
                columns=listing(_title(name, hazard) for name in card.give_aways),
            )
        )
    if card.protocol.groups < _FEW_GROUPS:
        doubts.append(
            _(
                "The scores rest on only {count} independent groups of cases, so they are rough.",
                count=card.protocol.groups,
            )
        )
    return [Paragraph(text, "warning") for text in doubts]


def trust(card: Card, hazard: Hazard) -> list[Block]:
    """The short account, for an assessment."""
    return [*conclusion(card, hazard), *_tested(card, hazard), _confusion(card, hazard)]


def sections(card: Card, hazard: Hazard) -> list[Section]:
    """The full account, to follow `conclusion`."""
    others = [
        (_(label), score(name, card.score(name)))
        for name, label in LABELS.items()
        if name not in HEADLINE and card.score(name).known
    ]
    bins = [
        [getattr(each, part) for each in card.calibration]
        for part in ("stated", "observed", "cases")
    ]
    calibration = charts.calibration(
        bins[0],
        bins[1],
        np.round(bins[2]),
        _("The stated chance of a dangerous grade, against how often unseen cases had one."),
    )
    found = [
        Section(_("How far to trust it"), _tested(card, hazard)),
        Section(_("Grade by grade"), [_by_grade(card, hazard), _confusion(card, hazard)]),
        Section(_("Ranges and probabilities"), [Facts(others), _calibration(card), calibration]),
    ]
    if card.importance:
        found.append(Section(_("What it relies on"), _importance(card, hazard)))
    return found


def _tested(card: Card, hazard: Hazard) -> list[Block]:
    own, caption = {_("This model"): card.scores}, _("The model beside the simple rules")
    return [Paragraph(how_tested(card.protocol)), *beside_rules(own, card, hazard, caption)]


def _confusion(card: Card, hazard: Hazard) -> Block:
    return charts.confusion(
        np.round(card.confusion, 1),
        [grade.title for grade in hazard.grades],
        _("Unseen cases by their observed and their assessed grade."),
    )


def _by_grade(card: Card, hazard: Hazard) -> Grid:
    titles = [grade.title for grade in hazard.grades]
    decimals = int(card.protocol.repeats > 1)
    rows: list[list[Cell]] = [
        [
            graded(place, titles),
            number(sum(counts), 0),
            *(number(count, decimals) for count in counts),
            score("recall", card.score(f"recall_{place}")),
        ]
        for place, counts in enumerate(card.confusion)
    ]
    given = (_("Given {grade}", grade=grade.short) for grade in hazard.grades)
    return Grid(
        [_("Observed"), _("Cases"), *given, _("Given its own grade")],
        rows,
        _("What each grade was assessed as"),
    )


def _calibration(card: Card) -> Grid:
    rows = [[percent(b.stated), percent(b.observed), number(b.cases, 0)] for b in card.calibration]
    return Grid(
        [_("Stated chance of danger"), _("Share that were dangerous"), _("Cases")],
        rows,
        _("Whether the probabilities can be taken at their word"),
    )


def _importance(card: Card, hazard: Hazard) -> list[Block]:
    ranked = sorted(card.importance.items(), key=lambda item: -item[1].value)
    names = [_title(name, hazard) for name, _rise in ranked]
    axis = _("Rise in RPS when it is scrambled")
    rows = [
        [name, interval(*rise, lambda value: number(value, 3)), _("yes") if rise.sign > 0 else ""]
        for name, (_key, rise) in zip(names, ranked, strict=True)
    ]
    note = _(
        "Indicators that carry the same information share the credit, so a low figure does not "
        "show that one is useless."
    )
    values, low, high = np.array([rise for _name, rise in ranked]).T
    return [
        Grid([_("Indicator"), axis, _("Clearly helps")], rows, _("Importance on unseen cases")),
        charts.importance(names, charts.Series(axis, values, low, high)),
        Paragraph(note, "small"),
    ]


def _title(name: str, hazard: Hazard) -> str:
    return hazard.by_name[name].title if name in hazard.by_name else name
