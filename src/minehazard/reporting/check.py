"""A check of cases as a document."""

from minehazard.i18n import _
from minehazard.reporting.closing import closing
from minehazard.reporting.document import Block, Bullets, Cell, Document, Grid, Paragraph, Section
from minehazard.reporting.figures import charts
from minehazard.reporting.formats import graded, number
from minehazard.workflows.cases import Cases
from minehazard.workflows.check import Check


def describe(check: Check) -> Document:
    cases = check.cases
    faults = sum(found.is_fault for found in check.findings)
    text = (
        _("Things to look at before learning from these cases: {count}.", count=faults)
        if faults
        else _("Nothing is wrong with these cases that a check can find.")
    )
    sections = [
        Section(_("Conclusion"), [Paragraph(text, "warning" if faults else "lead")]),
        *findings(check),
        Section(_("What would be learned from"), [_columns(cases), *_grades(cases)]),
        closing(cases.sheet.name, cases.fingerprint),
    ]
    subtitle = _("{count} cases in {file}", count=number(len(cases.y), 0), file=cases.sheet.name)
    return Document(_("Check of cases"), sections, subtitle)


def findings(check: Check) -> list[Section]:
    """The faults and the notes, for any document about these cases."""
    faults = [found.text for found in check.findings if found.is_fault]
    notes = [found.text for found in check.findings if not found.is_fault]
    parts = (_("Faults in the cases"), faults), (_("How the cases were read"), notes)
    return [Section(heading, [Bullets(texts)]) for heading, texts in parts if texts]


def _columns(cases: Cases) -> Grid:
    rows = []
    for each in cases.predictors:
        match = cases.binding.matches.get(each.name)
        kind = _("category") if not each.ordered else _("score") if each.scored else _("number")
        if match and match.scale != 1:
            kind = _("converted from {unit}", unit=match.unit)
        rows.append([each.title, match.header if match else _("worked out"), kind])
    return Grid([_("Indicator"), _("Column"), _("Read as")], rows)


def _grades(cases: Cases) -> list[Block]:
    titles = [grade.title for grade in cases.hazard.grades]
    rows: list[list[Cell]] = [
        [graded(place, titles), number(count, 0)] for place, count in enumerate(cases.counts)
    ]
    caption = _("Grades, from “{column}”", column=cases.roles["target"])
    blocks: list[Block] = [Grid([_("Grade"), _("Cases")], rows, caption)]
    if amounts := {
        each.title: cases.values[each.name] for each in cases.predictors if each.ordered
    }:
        blocks.append(charts.distributions(amounts, cases.y, titles))
    return blocks
