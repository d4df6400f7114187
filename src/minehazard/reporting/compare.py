"""A comparison as a document."""

import numpy as np

from minehazard.i18n import _, listing, sentences
from minehazard.reporting.card import against_rules
from minehazard.reporting.check import findings
from minehazard.reporting.closing import closing
from minehazard.reporting.document import Block, Chart, Document, Grid, Paragraph, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.formats import number
from minehazard.reporting.scores import (
    HEADLINE,
    LABELS,
    how_tested,
    meanings,
    row_name,
    score,
    score_grid,
)
from minehazard.validation.estimate import UNKNOWN
from minehazard.workflows.compare import Comparison, Entry

_OF_CHANCES = "rps", "likely_accuracy", "coverage", "width"


def describe(comparison: Comparison) -> Document:
    cases, entries = comparison.check.cases, comparison.entries
    rows = [(_name(comparison, entry), entry.scores) for entry in entries]
    with_chances = [(name, scores) for name, scores in rows if "rps" in scores]
    scores: list[Block] = [
        score_grid(rows, HEADLINE, _("Methods and simple rules")),
        _chart(comparison),
        *(Paragraph(text, "small") for text in assumptions(comparison)),
    ]
    sections = [
        Section(_("Conclusion"), _conclusion(comparison)),
        Section(_("Scores on the same unseen cases"), scores),
        Section(_("Which differences are real"), _differences(comparison)),
        Section(
            _("Ranges and probabilities"),
            [score_grid(with_chances, _OF_CHANCES, _("Methods and rules that give probabilities"))],
        ),
        *findings(comparison.check),
        closing(cases.sheet.name, cases.fingerprint, [(_("Seed"), str(cases.task.seed))]),
    ]
    subtitle = _("{count} cases in {file}", count=number(len(cases.y), 0), file=cases.sheet.name)
    return Document(_("Comparison of methods"), sections, subtitle)


def assumptions(comparison: Comparison) -> list[str]:
    cases = comparison.check.cases
    costs = cases.costs(cases.y).tolist()
    return [
        how_tested(comparison.protocol),
        meanings(cases.hazard, cases.dangerous_from, costs).text,
    ]


def _name(comparison: Comparison, entry: Entry) -> str:
    hazard = comparison.check.cases.hazard
    return row_name(entry.kind, entry.name, entry.cases, comparison.protocol, hazard)


def _conclusion(comparison: Comparison) -> list[Block]:
    leader = comparison.leader
    others = [e for e in comparison.entries if e.kind == "method" and e is not leader]
    behind = listing(e.name for e in others if e.behind["weighted_error"].sign > 0)
    level = listing(e.name for e in others if e.behind["weighted_error"].sign <= 0)
    subject = _("The leading method, {method},", method=leader.name)
    parts = [
        _(
            "Of the methods, {method} has the lowest weighted error: {score}.",
            method=leader.name,
            score=score("weighted_error", leader.scores["weighted_error"]),
        ),
        behind and _("Its lead is real over: {methods}.", methods=behind),
        level and _("Its lead could be luck over: {methods}.", methods=level),
        _("The best of several looks a little better than it is.") if others else "",
    ]
    return [
        against_rules(subject, comparison.baselines, comparison.check.cases.hazard),
        Paragraph(sentences(parts)),
        *(Paragraph(text, "small") for text in comparison.left_out),
    ]


def _differences(comparison: Comparison) -> list[Block]:
    words = {1: _("worse"), 0: _("not clearly different"), -1: _("better")}
    rows = []
    for entry in comparison.entries:
        if entry is not comparison.leader:
            error, rps = entry.behind["weighted_error"], entry.behind.get("rps", UNKNOWN)
            row = [score("weighted_error", error), words[error.sign], score("rps", rps)]
            rows.append([_name(comparison, entry), *row, words[rps.sign] if rps.known else ""])
    header = ["", _("Weighted error"), _("Its grades are"), "RPS", _("Its probabilities are")]
    caption = _(
        "Each score less that of {method}, case by case. A difference is real where its interval "
        "leaves out zero.",
        method=comparison.leader.name,
    )
    return [Grid(header, rows, caption)]


def _chart(comparison: Comparison) -> Chart:
    entries = comparison.entries

    def panel(name: str, scale: float = 1, unit: str = "") -> charts.Series:
        estimates = np.array([entry.scores[name] for entry in entries])
        return charts.Series(_(LABELS[name]) + unit, *scale * estimates.T)

    rates = (panel(name, 100, " (%)") for name in ("miss_rate", "false_alarm_rate"))
    return charts.comparison(
        [_name(comparison, entry) for entry in entries],
        [panel("weighted_error"), *rates],
        _("Scores with 95% intervals. Lower is better, and simple rules are hollow."),
        [_name(comparison, entry) for entry in entries if entry.kind != "method"],
    )
