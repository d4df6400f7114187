"""A workbook to fill in, which `assess` and `train` read back."""

from contextlib import suppress
from typing import Any

from rich.cells import cell_len
from xlsxwriter import Workbook

from minehazard import hazards
from minehazard.errors import InputError
from minehazard.files import StrPath, atomic_write, check_output
from minehazard.hazards.base import Hazard
from minehazard.hazards.indicator import Indicator
from minehazard.hazards.positions import POSITIONS
from minehazard.i18n import _, listing, sentences
from minehazard.tables.excel import HEADER, finish
from minehazard.tables.reader import EmptyTable, read_sheet

_ROWS = 2000  # with drop-downs and help


def template(hazard: str, path: StrPath) -> None:
    """Write an empty .xlsx for a hazard, with units, help and drop-downs."""
    found = hazards.get(hazard)
    path = check_output(path, [".xlsx"])
    if path.exists():
        with suppress(EmptyTable):
            read_sheet(path, indicators=found.indicators)
            raise InputError(
                _("{file} already has rows. Give the template another name.", file=path)
            )
    with atomic_write(path) as scratch:
        book = Workbook(scratch, {"in_memory": True})
        _write_data(book, found)
        _write_help(book, found)
        finish(book)


def allowed(indicator: Indicator) -> str:
    """What a cell of `indicator` may hold."""
    levels = listing(f"{level.value} {_(level.label)}" for level in indicator.levels)
    if indicator.scored:
        return levels
    least, most = indicator.possible
    span = _("{least} to {most}", least=f"{least:g}", most=indicator.show(most))
    words = listing(_(level.label) for level in indicator.levels)
    return _("{span}, or {words}", span=span, words=words) if words else span


def _columns(hazard: Hazard) -> list[Indicator]:
    """Ratios are left out, since their columns give them."""
    ratios = hazard.ratios.keys()
    return [each for each in hazard.indicators if each.name not in ratios]


def _advice(hazard: Hazard, indicator: Indicator) -> str:
    ratios = hazard.ratios.keys()
    ways = (each for each in hazard.derivations if each.target == indicator.name)
    blank = [_(each.assumption) for each in ways if ratios.isdisjoint(each.inputs)]
    if blank:
        return sentences([_("If it is blank and the other columns allow:"), *blank])
    return "" if indicator.predictor else _("Needed only to work out another column.")


def _write_data(book: Workbook, hazard: Hazard) -> None:
    sheet = book.add_worksheet(_("Data"))
    header, optional = book.add_format(HEADER), book.add_format({**HEADER, "bold": False})
    # As text, 3-5 stays a range and 007 an id. Excel would make them a date and a 7.
    text = book.add_format({"num_format": "@"})
    grades = [grade.title for grade in hazard.grades]
    columns: list[tuple[str, Any, str, list[str]]] = [(_("ID"), header, "", [])]
    for each in _columns(hazard):
        choices = [f"{level.value} {_(level.label)}" for level in each.levels if each.scored]
        columns.append((each.title, header if each.predictor else optional, allowed(each), choices))
    columns += [
        (each.title, optional, "", []) for each in POSITIONS if each.name in ("chainage", "x", "y")
    ]
    columns.append((_("Observed grade"), optional, _("Only for training."), grades))
    for place, (title, style, message, choices) in enumerate(columns):
        widest = max([12, cell_len(title) // 2 + 5, *(cell_len(choice) + 3 for choice in choices)])
        sheet.set_column(place, place, widest, text)
        sheet.write_string(0, place, title, style)
        rule = (
            {"validate": "list", "source": choices, "show_error": False}
            if choices
            else {"validate": "any"}
        )
        if message:
            sheet.data_validation(1, place, _ROWS, place, {**rule, "input_message": message[:255]})
    sheet.set_row(0, 46)
    sheet.freeze_panes(1, 1)


def _write_help(book: Workbook, hazard: Hazard) -> None:
    """All in two columns of prose, so that the reader never takes it for the table."""
    sheet = book.add_worksheet(_("Help"))
    sheet.set_column(0, 0, 42, book.add_format({"bold": True, "valign": "top", "text_wrap": True}))
    sheet.set_column(1, 1, 95, book.add_format({"valign": "top", "text_wrap": True}))
    lines = [
        (hazard.title, _(hazard.scope)),
        (_("Rows"), _("One row a site. Leave blank what you do not have.")),
        (
            _("Ranges and limits"),
            _("A cell may hold 80~120, 80-120, 100±20, <768 or >5. Its worst is graded."),
        ),
        (
            _("Positions"),
            _("Write a chainage as K12+340 or K12+340~K12+520. x runs east and y north."),
        ),
        (_("Grades"), listing(grade.title for grade in hazard.grades)),
        ("", ""),
        *(
            (each.title, "\n".join(filter(None, [allowed(each), _advice(hazard, each)])))
            for each in _columns(hazard)
        ),
    ]
    for row, pair in enumerate(lines):
        for place, cell in enumerate(pair):
            sheet.write_string(row, place, cell)
