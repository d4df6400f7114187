"""All that stands under one site's grade, short enough to follow each keystroke."""

import math

from minehazard.i18n import _, capital
from minehazard.reporting.assess import tables
from minehazard.reporting.card import verdict
from minehazard.reporting.document import Block, Bullets, Document, Facts, Grid, Paragraph, Section
from minehazard.reporting.formats import measure
from minehazard.tables.results import headings
from minehazard.workflows.summary import Summary


def describe(summary: Summary) -> Document:
    hazard, row, titles = summary.hazard, summary.rows.iloc[0], headings(summary.hazard)
    blocks: list[Block] = []
    if row["notes"]:
        blocks.append(Paragraph(row["notes"], "plain" if row["status"] == "ok" else "warning"))
    if row["grade"] >= 0:
        short = {grade.code: grade.short for grade in hazard.grades}
        span = dict.fromkeys(short[row[end]] for end in ("range_low", "range_high"))
        numbers = [each.name for each in summary.plan.figures]
        numbers += [f"{name}_used" for name in summary.plan.derived]
        facts = [
            (_("Range"), "–".join(span)),
            (titles["likely_grade"], short[row["likely_grade"]]),
            *((titles[name], row[name]) for name in ("drivers", "to_lower") if row[name]),
            *((titles[name], measure(row[name])) for name in numbers if not math.isnan(row[name])),
        ]
        blocks.append(Facts(facts))
    criteria = [
        [capital(_(each.label)), each.symbol, *tables.judged(hazard, each, summary.rows)]
        for each in summary.plan.criteria
        if row[f"{each.name}_grade"] in hazard.codes
    ]
    if criteria:
        blocks.append(Grid([_("Criterion"), _("Index"), capital(_("grade"))], criteria))
    doubts = [verdict(each.card, hazard) for each, _rows in summary.variants if each.card.unbeaten]
    trust = Section(_("How far to trust it"), [*doubts, Bullets(summary.assumptions)])
    return Document(hazard.title, [Section("", blocks), trust])
