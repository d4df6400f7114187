"""The tables of an assessment. Each takes some of a summary's rows, as `named_rows` gives them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from minehazard.hazards.base import Criterion, Hazard
from minehazard.i18n import N_, _, capital, listing
from minehazard.reporting.document import Cell, Grid
from minehazard.reporting.formats import BLANK, graded, interval, measure, number, percent
from minehazard.reporting.layout import shorten
from minehazard.tables.places import write_chainage
from minehazard.tables.results import STATUSES, headings
from minehazard.workflows.summary import Summary

Column = tuple[str, Sequence[Cell]]

# A burst needs both, so they stand side by side.
ROLES = {"russenes": N_("Stress level"), "wet": N_("Rock proneness")}
_MOST_INPUTS = 24


def named_rows(summary: Summary) -> pd.DataFrame:
    """The summary's rows, each with a `name` that no other has: its id, its number, or both."""
    ids = summary.rows["id"].str.strip().str.slice(0, 200).map(lambda text: shorten(text, 32))
    both, alone = _("{id} (row {row})"), _("Row {row}")
    names = [
        (both if repeated and text else "{id}" if text else alone).format(id=text, row=row)
        for text, repeated, row in zip(ids, ids.duplicated(False), summary.rows["row"], strict=True)
    ]
    return summary.rows.assign(name=names)


def worst_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values(["grade", "risk"], ascending=False, kind="stable")


def totals(summary: Summary) -> Grid:
    """Rows, metres and area of each grade, the worst first."""
    titles = [grade.title for grade in summary.hazard.grades]
    places = [*reversed(range(len(titles))), *([-1] if summary.not_graded else [])]
    grades = [graded(place, titles) if place >= 0 else _("not graded") for place in places]
    columns: list[Column] = [
        (_("Assessed grade"), grades),
        (_("Rows"), [number(count, 0) for count in summary.counts[places]]),
        (_("Share of rows"), [percent(count / summary.total) for count in summary.counts[places]]),
    ]
    for heading, amounts in [(_("Length (m)"), summary.metres), (_("Area (m²)"), summary.area)]:
        if amounts is not None:
            decimals = int(amounts.sum() < 100)
            columns.append((heading, [number(amount, decimals) for amount in amounts[places]]))
    return _grid(columns, _("Totals by grade."))


def results(summary: Summary, rows: pd.DataFrame, caption: str) -> Grid:
    """Each row's grade and range, beside the criteria that matter most."""
    hazard, short = summary.hazard, _short_names(summary.hazard)
    columns = [_names(summary, rows), *_position(summary, rows), _assessed(hazard, rows)]
    ends = zip(rows["range_low"], rows["range_high"], strict=True)
    ranges = ["–".join(dict.fromkeys(short.get(end, BLANK) for end in pair)) for pair in ends]
    columns.append((_("Range"), ranges))
    if summary.model or not rows["likely_grade"].equals(rows["assessed_grade"]):
        columns.append((_("Likely grade"), [short.get(c, BLANK) for c in rows["likely_grade"]]))
    for criterion in key_criteria(summary):
        role = capital(_(ROLES.get(criterion.name, criterion.label)))
        columns.append((f"{role} {criterion.symbol}", judged(hazard, criterion, rows)))
    if (rows["status"] != "ok").any():
        columns.append((_("Status"), [_(STATUSES[status]) for status in rows["status"]]))
    return _grid(columns, caption)


def key_criteria(summary: Summary) -> list[Criterion]:
    criteria = summary.plan.criteria
    return [criterion for criterion in criteria if criterion.leading] or criteria[:1]


def notes(rows: pd.DataFrame) -> list[list[str]]:
    """Each note once, after the rows that carry it: a list a status, the gravest first."""
    carriers: dict[str, dict[str, list[str]]] = {status: {} for status in reversed(STATUSES)}
    for status, name, text in zip(
        rows["status"], rows["name"], rows["notes"].fillna(""), strict=True
    ):
        carriers[status].setdefault(text, []).append(name)

    def line(text: str, names: list[str]) -> str:
        names_itself = len(names) == 1 and text.startswith(names[0]) and " " in names[0]
        return text if names_itself else _("{a}: {b}", a=listing(names, most=5), b=text)

    return [[line(*note) for note in kind.items() if note[0]] for kind in carriers.values()]


def reasons(summary: Summary, rows: pd.DataFrame) -> Grid:
    titles = headings(summary.hazard)
    columns = [_names(summary, rows), _assessed(summary.hazard, rows)]
    for name in ("drivers", "to_lower"):
        if name in rows and (texts := rows[name].fillna("")).str.len().any():
            columns.append((titles[name], texts.tolist()))
    for figure in summary.plan.figures:
        columns.append((titles[figure.name], [number(value, 1) for value in rows[figure.name]]))
    return _grid(columns, _("What drives each grade, the worst first."))


def chances(summary: Summary, rows: pd.DataFrame) -> Grid:
    columns = [_names(summary, rows), _assessed(summary.hazard, rows)]
    for grade in summary.hazard.grades:
        columns.append((grade.title, [percent(share) for share in rows[f"p_{grade.code}"]]))
    return _grid(columns, _("The chance of each grade."))


def criteria(summary: Summary, rows: pd.DataFrame) -> Grid:
    columns = [_names(summary, rows), _assessed(summary.hazard, rows)]
    for criterion in summary.plan.criteria:
        if rows[f"{criterion.name}_grade"].notna().any():
            columns.append((_title(criterion), judged(summary.hazard, criterion, rows)))
    return _grid(columns, _("The grade by each criterion, with its value."))


def limits(summary: Summary) -> Grid:
    """Where each criterion's grades start."""

    def start(criterion: Criterion, place: int) -> str:
        usual = _threshold(criterion.limits, place, criterion.danger)
        if not criterion.exception:
            return usual
        name, value, others = criterion.exception
        indicator, other = summary.hazard.by_name[name], _threshold(others, place, criterion.danger)
        unless = _("{a}: {b}", a=indicator.words, b=indicator.show(value))
        return usual if other == usual else f"{usual}\n{other} ({unless})"

    columns: list[Column] = [(_("Criterion"), [_title(each) for each in summary.plan.criteria])]
    for place, grade in enumerate(summary.hazard.grades[1:]):
        columns.append((grade.title, [start(each, place) for each in summary.plan.criteria]))
    return _grid(columns, _("Where each grade starts."))


def _threshold(limits: Sequence[float], place: int, danger: int) -> str:
    limit = limits[place]
    if limit in limits[place + 1 :]:  # This criterion skips the grade.
        return BLANK
    sign = "≤" if danger < 0 else ">" if limit > round(limit, 8) else "≥"
    return f"{sign} {measure(limit)}"


def inputs(summary: Summary, rows: pd.DataFrame) -> Grid:
    """The values behind the grades, in the indicators' own units."""
    used = dict.fromkeys(name for assessor in summary.plan.assessors for name in assessor.inputs)
    columns = [_names(summary, rows)]
    for name in [name for name in used if name in summary.values][:_MOST_INPUTS]:
        indicator, values = summary.hazard.by_name[name], summary.values.loc[rows.index, name]
        write = indicator.show if indicator.scored else measure
        if values.notna().any():
            columns.append(
                (indicator.title, [BLANK if math.isnan(v) else write(v) for v in values])
            )
    return _grid(columns, _("The values as graded. Of a range, this is the worst point."))


def variants(summary: Summary) -> Grid:
    """How each of the model's variants that graded a row did on unseen cases."""
    rows = []
    for variant, count in summary.variants:
        indicators = (summary.hazard.by_name[feature.name] for feature in variant.features)
        scores = (variant.card.score(name) for name in ("miss_rate", "false_alarm_rate"))
        rows.append(
            [
                listing(each.brief for each in indicators),
                number(count, 0),
                *(interval(*score, percent) for score in scores),
            ]
        )
    header = [_("Inputs"), _("Rows"), _("Miss rate"), _("False alarm rate")]
    return Grid(header, rows, _("Rows that lack an indicator are graded by a reduced model."))


def _grid(columns: Sequence[Column], caption: str) -> Grid:
    header, cells = zip(*columns, strict=True)
    return Grid(header, list(zip(*cells, strict=True)), caption)


def _names(summary: Summary, rows: pd.DataFrame) -> Column:
    return capital(shorten(summary.plan.places.id_column or _("Row"), 32)), rows["name"].tolist()


def _position(summary: Summary, rows: pd.DataFrame) -> list[Column]:
    """Where the rows lie along a tunnel or a hole, unless their names already say so."""
    places = summary.plan.places
    named = places.id_column in [match.header for match in places.matches.values()]
    if named or not places.axis or not places.has_stretches:
        return []
    heading, write = axis(summary)
    if rows["mark"].str.contains("+", regex=False).any():  # Its letters tell ZK from YK.
        return [(heading, [shorten(mark, 32) for mark in rows["mark"]])]
    spans = (dict.fromkeys(ends) for ends in zip(rows["start"], rows["end"], strict=True))
    cells = ["–".join(write(end) for end in span if not math.isnan(end)) for span in spans]
    return [(heading, cells)]


def axis(summary: Summary) -> tuple[str, Callable[[float], str]]:
    """The name of the line that the rows lie along, and how to write a place on it."""
    if summary.plan.places.axis == "chainage":
        return _("Chainage"), lambda at: write_chainage(at) if at >= 0 else measure(at)
    return _("Depth (m)"), "{:g}".format


def _short_names(hazard: Hazard) -> dict[str, str]:
    return {grade.code: grade.short for grade in hazard.grades}


def _assessed(hazard: Hazard, rows: pd.DataFrame) -> Column:
    titles = [grade.title for grade in hazard.grades]
    return _("Assessed grade"), [graded(g, titles) if g >= 0 else BLANK for g in rows["grade"]]


def _title(criterion: Criterion) -> str:
    return _("{a}: {b}", a=capital(_(criterion.label)), b=criterion.symbol)


def judged(hazard: Hazard, criterion: Criterion, rows: pd.DataFrame) -> list[Cell]:
    """A criterion's grade and value. A grade with no value comes from a division by zero."""
    short, cells = _short_names(hazard), list[Cell]()
    pairs = zip(rows[f"{criterion.name}_grade"], rows[f"{criterion.name}_value"], strict=True)
    for code, value in pairs:
        if code not in short:
            cells.append(BLANK)
            continue
        shown = "∞" if math.isnan(value) else clear_of(value, criterion.limits)
        grade = hazard.codes.index(code)
        if value in criterion.limits[grade : grade + 1]:  # The cell was a limit, such as "<2".
            shown = ("<" if criterion.danger > 0 else ">") + shown
        cell = graded(grade, list(short.values()))
        cells.append(replace(cell, text=f"{cell} ({shown})"))
    return cells


def clear_of(value: float, limits: Sequence[float]) -> str:
    """`value` to three figures, or as many more as keep it from being rounded onto a limit.

    >>> clear_of(0.41234, [0.2]), clear_of(0.19996, [0.2]), clear_of(0.2, [0.2])
    ('0.412', '0.19996', '0.2')
    """
    if 0 < value < 0.001:
        return "<0.001"
    marks = [round(limit, 8) for limit in limits]
    forms = (f"{value:.{figures}g}" for figures in range(3, 8))
    return next((f for f in forms if "e+" not in f and float(f) not in marks), f"{value:.7g}")
