"""What the renderers share: harmless text, and tables fitted to a width counted in characters."""

import re
from dataclasses import replace
from itertools import count

from rich.cells import cell_len

from minehazard.i18n import _
from minehazard.reporting.document import Block, Cell, Chart, Document, Grid

# Control codes, marks that reorder the text around them, and whatever else XML forbids.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c]")
_NUMBER = re.compile(r"[-+−<>≤≥]?[\d.,]*\d(e[-+]?\d+)?%?(\s?[(（].*[)）])?|[–∞]?")
_BEFORE_INTERVAL = re.compile(" ?(?=[(（])")
# Chinese may break anywhere, except on the inner side of its punctuation.
_UNBREAKABLE = re.compile("[（“]*(?:[^\\s“\u2e80-\uffef]+|\\S)[，。、：；？！）”]* *")
PAGE_COLUMNS = 108  # Characters of a table's type that fit across A4.
UNBROKEN_ROWS = 11  # A table up to this long stays on one page.
PAGE_GAP = 3  # Those that each column loses to its margins and to wide letters.
_SHORT = 14  # A cell up to this wide stays on one line, as do names and numbers up to _PROSE.
_PROSE = 24  # A column of sentences is unreadable when narrower.


def printable(text: Cell) -> str:
    """`text` with nothing in it that a terminal would obey or that XML would reject."""
    return _UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", str(text))).replace("\t", " ")


def shorten(text: str, most: int) -> str:
    """`text` on one line of at most `most` characters. Ids differ at either end, so both stay."""
    text = " ".join(printable(text).split())
    if cell_len(text) <= most:
        return text
    keep = most // 2
    while cell_len(short := f"{text[:keep]}…{text[len(text) - keep :]}") > most:
        keep -= 1
    return short


def wrap(text: str, width: int) -> str:
    """`text` in lines of `width`. Rich breaks only at spaces, which leaves Chinese ragged.

    >>> wrap("共 9 行，其中 3 行危险。", 12).splitlines()
    ['共 9 行，其', '中 3 行危', '险。']
    """
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in _UNBREAKABLE.findall(paragraph):
            if lines[-1] and cell_len(lines[-1] + word.rstrip()) > width:
                lines.append("")
            lines[-1] += word
    return "\n".join(line.rstrip() for line in lines)


def numeric_columns(grid: Grid) -> list[bool]:
    """Which columns hold only numbers, and so line up on the right. The first names the rows."""
    return [
        column > 0
        and any(row[column] for row in grid.rows)
        and all(
            isinstance(cell := row[column], str) and _NUMBER.fullmatch(cell) for row in grid.rows
        )
        for column in range(len(grid.header))
    ]


def _extents(grid: Grid) -> list[tuple[int, int]]:
    """Each column's least readable width, and the width at which nothing in it wraps."""
    extents = []
    for column, numeric in enumerate(numeric_columns(grid)):
        heading = printable(grid.header[column])
        cells = [printable(row[column]) for row in grid.rows]
        body = max((cell_len(line) for cell in cells for line in cell.split("\n")), default=0)
        words = _UNBREAKABLE.findall(" ".join([heading, *cells]))
        least = max(
            *(cell_len(word.rstrip()) for word in words),
            min(cell_len(heading), 4),
            cell_len(heading) // 3,
            body
            if body <= (_PROSE if numeric or not column else _SHORT)
            else max(_SHORT, body // 3),
            1,
        )
        extents.append((min(least, _PROSE), max(body, cell_len(heading), 1)))
    return extents


def fit(grid: Grid, width: int, gap: int) -> list[tuple[Grid, list[int]]]:
    """Column widths for `grid`, with `gap` characters lost to each column.

    A table too wide to read has its intervals put under their values, and if that is not enough
    it is cut into several, each led by the first column.
    """
    extents = _extents(grid)
    if sum(least + gap for least, _full in extents) > width:
        extents = _extents(grid := _stacked(grid))
    parts = [[0]]
    for column in range(1, len(extents)):
        needed = sum(extents[index][0] + gap for index in [*parts[-1], column])
        if needed > width and len(parts[-1]) > 1:
            parts.append([0])
        parts[-1].append(column)
    fitted: list[tuple[Grid, list[int]]] = []
    for part in parts:
        rows = [[row[index] for index in part] for row in grid.rows]
        piece = replace(grid, header=[grid.header[index] for index in part], rows=rows)
        if fitted and grid.caption:
            piece = replace(piece, caption=_("{caption} (continued)", caption=grid.caption))
        fitted.append((piece, _share([extents[index] for index in part], width - gap * len(part))))
    return fitted


def _stacked(grid: Grid) -> Grid:
    numeric = numeric_columns(grid)
    rows = [
        [
            _BEFORE_INTERVAL.sub("\n", str(cell), count=1) if stack else cell
            for cell, stack in zip(row, numeric, strict=True)
        ]
        for row in grid.rows
    ]
    return replace(grid, rows=rows)


def _share(extents: list[tuple[int, int]], width: int) -> list[int]:
    """Give out the spare width in proportion to what each column lacks."""
    spare = max(width - sum(least for least, _full in extents), 0)
    lacking = sum(full - least for least, full in extents)
    part = min(spare / lacking, 1) if lacking else 0
    return [least + int((full - least) * part) for least, full in extents]


def numbered(document: Document) -> Document:
    """The sections of `document` that a report shows, with "Figure 1" or "Table 1" in captions."""
    figures, tables = count(1), count(1)

    def label(block: Block) -> Block:
        match block:
            case Chart(caption=text):
                text = _("Figure {number}. {caption}", number=next(figures), caption=text)
            case Grid(caption=text) if text:
                text = _("Table {number}. {caption}", number=next(tables), caption=text)
            case _:
                return block
        return replace(block, caption=text)

    shown = (part for part in document.sections if part.blocks and not part.terminal_only)
    sections = [replace(part, blocks=list(map(label, part.blocks))) for part in shown]
    return replace(document, sections=sections)
