"""The report of an assessment: the conclusion, the reasons, how far to trust it, the inputs."""

import numpy as np
import pandas as pd

from minehazard.i18n import _, capital, listing, sentences
from minehazard.reporting.assess import charts, tables
from minehazard.reporting.card import trust, verdict
from minehazard.reporting.closing import citations, closing
from minehazard.reporting.document import Block, Bullets, Document, Grid, Paragraph, Section
from minehazard.reporting.formats import number
from minehazard.reporting.layout import shorten
from minehazard.workflows.summary import WORST, Summary

LISTED = 20  # A table up to this long is shown whole; of a longer one, half as many.
EXPLAINED = 5  # rows whose reasons the terminal gives
NOTES = 6  # of each status
WHOLE = 500  # A table up to this long stands in the appendix in full.


def describe(summary: Summary) -> Document:
    """What the terminal, the report and the page say of an assessment."""
    rows = tables.named_rows(summary)
    listed = rows if summary.total <= LISTED else tables.worst_first(rows)[: LISTED // 2]
    sections = [
        Section(_("Conclusion"), _conclusion(summary, rows)),
        Section(_("Grades by row"), _grades(summary, rows, listed)),
        *_reasons(summary, listed),
        Section(_("The empirical criteria"), _criteria(summary, rows, listed), report_only=True),
        *_trust(summary),
        Section(_("Costs and assumptions"), _assumptions(summary)),
        Section(_("Columns read"), _columns(summary)),
        Section("", [tables.inputs(summary, listed)], report_only=True),
        Section(_("Appendix: row by row"), _appendix(summary, rows), report_only=True),
        _record(summary),
    ]
    title = _("{hazard} assessment", hazard=summary.hazard.title)
    subtitle = _("{method}, applied to {file}", method=_method(summary), file=summary.source)
    return Document(title, sections, subtitle)


def _method(summary: Summary) -> str:
    if summary.is_built_in:
        return _("Built-in model")
    if summary.model:
        model = summary.model
        return _("Model ({method}) trained on {file}", method=model.method, file=model.card.source)
    assert summary.hazard.formula
    return capital(_(summary.hazard.formula.label))


def _doubt(summary: Summary) -> list[Block]:
    """The warning that comes before all else, if a model that was used fails to beat the rules."""
    doubted = [variant.card for variant, _rows in summary.variants if variant.card.unbeaten]
    return [verdict(card, summary.hazard) for card in doubted[:1]]


def _conclusion(summary: Summary, rows: pd.DataFrame) -> list[Block]:
    blocks = [*_doubt(summary), Paragraph(_headline(summary, rows), "lead")]
    for status, text in [
        ("not_graded", _("Not graded, and not to be taken as safe: {rows}. See the notes.")),
        ("caution", _("Graded with a caution: {rows}. See the notes.")),
    ]:
        if count := summary.statuses[status]:
            which = _which(rows[rows["status"] == status], count, summary)
            said = text.format(rows=which)
            blocks.append(Paragraph(said, "warning" if status == "not_graded" else "plain"))
    return [*blocks, tables.totals(summary)] if summary.total > 1 else blocks


def _headline(summary: Summary, rows: pd.DataFrame) -> str:
    grades, counts = summary.hazard.grades, summary.counts[:-1]
    if not counts.any():
        return _("No row could be graded.")
    worst = int(counts.nonzero()[0][-1])
    title = grades[worst].title
    if summary.total == 1:
        return _("The grade to plan for is {grade}.", grade=title)
    if counts[worst] == summary.total:
        said = [
            _("All {total} rows are graded {grade}.", total=number(summary.total, 0), grade=title)
        ]
    else:
        which = _which(tables.worst_first(rows[rows["grade"] == worst]), counts[worst], summary)
        said = [_("The worst grade is {grade}, in {rows}.", grade=title, rows=which)]
    first = summary.model.card.dangerous_from if summary.model else len(grades) // 2
    if worst >= first:
        said.append(_extent(summary, first))
    elif (reach := rows["range_high"].isin(summary.hazard.codes[first:])).any():
        said.append(
            _(
                "{grade} or worse cannot be ruled out at {rows}.",
                grade=grades[first].title,
                rows=listing(rows["name"][reach], most=4),
            )
        )
    return sentences(said)


def _extent(summary: Summary, first: int) -> str:
    """How much ground is dangerous, where the headline has not said so already."""
    amounts, unit = (summary.metres, "m") if summary.metres is not None else (summary.area, "m²")
    grades = listing(grade.short for grade in summary.hazard.grades[first:])
    if amounts is not None:
        part, whole = (f"{number(a.sum(), 0)} {unit}" for a in (amounts[first:-1], amounts))
        text = _("The dangerous grades ({grades}) cover {part} of {whole}.")
    elif np.count_nonzero(summary.counts[first:-1]) > 1:
        part, whole = number(summary.counts[first:-1].sum(), 0), number(summary.total, 0)
        text = _("The dangerous grades ({grades}) cover {part} of {whole} rows.")
    else:
        return ""
    return text.format(grades=grades, part=part, whole=whole)


def _which(rows: pd.DataFrame, count: int, summary: Summary) -> str:
    """The number of some rows, and the first of their names."""
    names = [*rows["name"][:4], *(["…"] if count > min(len(rows), 4) else [])]
    amount = _("{count} of {total} rows", count=number(count, 0), total=number(summary.total, 0))
    return _("{amount} ({names})", amount=amount, names=listing(names)) if len(rows) else amount


def _grades(summary: Summary, rows: pd.DataFrame, listed: pd.DataFrame) -> list[Block]:
    caption = _("Every row, in the order of the file.")
    if len(listed) < summary.total:
        caption = _worst_caption(len(listed), summary)
    blocks: list[Block] = [tables.results(summary, listed, caption)]
    noted = rows.index.isin(listed.index) | (rows["status"] != "ok")
    notes, most = tables.notes(rows[noted]), LISTED if len(listed) == summary.total else NOTES
    if shown := [note for kind in notes for note in kind[:most]]:
        blocks.append(Bullets(shown))
    if len(shown) < sum(map(len, notes)):
        blocks.append(Paragraph(_("The table of results has every row's notes."), "small"))
    return [*blocks, *charts.overview(summary, rows)]


def _worst_caption(count: int, summary: Summary) -> str:
    return _("The {count} worst of {total} rows.", count=count, total=number(summary.total, 0))


def _reasons(summary: Summary, listed: pd.DataFrame) -> list[Section]:
    graded = tables.worst_first(listed[listed["grade"] >= 0])
    if graded.empty:
        return []
    brief = []
    full: list[Block] = []
    if summary.plan.reasons:
        full.append(tables.reasons(summary, graded))
        for row in graded[graded["grade"] > 0][:EXPLAINED].itertuples():
            brief.append(_("{a}: {b}", a=row.name, b=sentences([row.drivers, row.to_lower])))
    if summary.model:
        full.append(tables.chances(summary, graded))
    return [
        Section(
            _("Reasons for the worst grades"), [Bullets(brief)] if brief else [], terminal_only=True
        ),
        Section(_("Reasons"), full, report_only=True),
    ]


def _criteria(summary: Summary, rows: pd.DataFrame, listed: pd.DataFrame) -> list[Block]:
    if not summary.plan.criteria:
        return []
    several = len(summary.plan.criteria) > len(tables.key_criteria(summary))
    return [
        *charts.stress_and_proneness(summary, rows),
        *([tables.criteria(summary, listed)] if several else []),
        tables.limits(summary),
    ]


def _caveats(summary: Summary) -> list[str]:
    formula = None if summary.model else summary.hazard.formula
    return [_(caveat) for caveat in formula.caveats] if formula else []


def _trust(summary: Summary) -> list[Section]:
    heading = _("How far to trust it")
    if not summary.model:
        return [Section(heading, [Bullets(_caveats(summary))])]
    used = [variant for variant, _rows in summary.variants] or summary.model.variants[:1]
    blocks = [
        block for block in trust(used[0].card, summary.hazard) if block not in _doubt(summary)
    ]
    if used[-1] is not summary.model.variants[0]:
        blocks.append(tables.variants(summary))
    return [Section(heading, blocks, report_only=True)]


def _assumptions(summary: Summary) -> list[Block]:
    items = [each for each in summary.assumptions if each not in _caveats(summary)]
    if summary.model:
        items.append(
            _(
                "The likely grade is the most probable one. The range is meant to hold the true "
                "grade 9 times in 10."
            )
        )
    return [Bullets(items)] if items else []


def _columns(summary: Summary) -> list[Block]:
    taken = [(shorten(header, 60), meaning) for header, meaning in summary.columns]
    read = summary.plan.binding.matches
    for name, match in summary.plan.places.matches.items():
        if name not in read:
            taken.append((match.header, _("Position: {what}", what=match.indicator.words)))
    blocks: list[Block] = [Grid([_("Column in the file"), _("Taken as")], taken)]
    if unused := [shorten(header, 40) for header in summary.unused]:
        blocks.append(Paragraph(_("Not used: {headers}.", headers=listing(unused)), "small"))
    return blocks


def _appendix(summary: Summary, rows: pd.DataFrame) -> list[Block]:
    if summary.total <= LISTED:
        return []
    caption = _("Every row, in the order of the file.")
    if summary.total > WHOLE:
        rows, caption = tables.worst_first(rows)[:WORST], _worst_caption(WORST, summary)
    blocks: list[Block] = [tables.results(summary, rows, caption)]
    if notes := [note for kind in tables.notes(rows) for note in kind]:
        blocks.append(Bullets(notes))
    if summary.plan.reasons and summary.total <= WHOLE and (raised := rows["grade"] > 0).any():
        blocks.append(tables.reasons(summary, tables.worst_first(rows[raised])))
    return blocks


def _record(summary: Summary) -> Section:
    hazard, facts = summary.hazard, [(_("Method"), _method(summary))]
    sources = [hazard.paper, *hazard.sources]
    if summary.model:
        facts.append((_("Fingerprint of its cases"), summary.model.card.fingerprint))
        sources = list(hazard.sources) if summary.is_built_in else []
    cited = [*map(_, sources), *citations(summary.plan.criteria, sources)]
    return closing(summary.source, summary.fingerprint, facts, cited)
