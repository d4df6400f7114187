"""A document as a Word file, ready to edit and sign."""

import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from itertools import pairwise

from docx.document import Document as WordFile
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Emu, Mm, RGBColor
from docx.table import Table, _Cell
from rich.cells import cell_len

from minehazard import __version__
from minehazard.i18n import language
from minehazard.reporting.closing import signatures
from minehazard.reporting.document import (
    Block,
    Bullets,
    Cell,
    Chart,
    Document,
    Facts,
    Graded,
    Grid,
    Paragraph,
)
from minehazard.reporting.layout import (
    PAGE_COLUMNS,
    PAGE_GAP,
    UNBROKEN_ROWS,
    fit,
    numbered,
    numeric_columns,
    printable,
    shorten,
)
from minehazard.reporting.render.fonts import font_for
from minehazard.reporting.render.word_styles import (
    TABLE_STYLE,
    TEXT_WIDTH,
    blank_file,
    element,
    embed_font,
    shading,
)
from minehazard.tables.colours import grade_colours

_TONES = {"plain": "Normal", "lead": "Lead", "warning": "Warning", "small": "Small"}
_WIDEST_LABEL = PAGE_COLUMNS // 2
_ALWAYS_HAVE_CHINESE = ("win32", "darwin")  # There a whole system face is better for editing.


def word_bytes(document: Document) -> bytes:
    """The whole report as a .docx file."""
    file = blank_file(document.language, footer=shorten(document.title, 90))
    file.add_paragraph(printable(document.title), "Title")
    if document.subtitle:
        file.add_paragraph(printable(document.subtitle), "Subtitle")
    with language(document.language):
        for section in numbered(document).sections:
            if section.heading:
                file.add_heading(printable(section.heading))
            for block in section.blocks:
                _add_block(file, block)
        _add_signatures(file)
    text = "".join(file.element.xpath("//w:t/text()"))
    if sys.platform not in _ALWAYS_HAVE_CHINESE and (font := font_for(text)):
        embed_font(file, font)
    about = file.core_properties
    about.title, about.comments = shorten(document.title, 250), ""
    about.author = about.last_modified_by = f"minehazard {__version__}"
    about.created = about.modified = datetime.now(UTC)
    file.save(data := BytesIO())
    return data.getvalue()


def _add_block(file: WordFile, block: Block) -> None:
    match block:
        case Paragraph(text, tone):
            file.add_paragraph(printable(text), _TONES[tone])
        case Bullets(items):
            for item in items:
                file.add_paragraph(printable(item), "List Bullet")
        case Facts(pairs) if pairs:
            labels = min(max(cell_len(label) for label, _value in pairs) + PAGE_GAP, _WIDEST_LABEL)
            _add_table(file, pairs, [labels, PAGE_COLUMNS - labels], numeric=[False, False])
        case Grid():
            for piece, widths in fit(block, PAGE_COLUMNS, PAGE_GAP):
                _add_grid(file, piece, [width + PAGE_GAP for width in widths])
        case Chart(caption=caption):
            from minehazard.reporting.render.drawing import chart_png

            run = file.add_paragraph(style="Picture").add_run()
            picture = run.add_picture(BytesIO(chart_png(block)), TEXT_WIDTH)
            picture._inline.attrib.update({"distL": "0", "distR": "0"})
            picture._inline.docPr.set("descr", printable(caption))
            file.add_paragraph(printable(caption), "Caption")


def _add_grid(file: WordFile, grid: Grid, widths: Sequence[int]) -> Table:
    if grid.caption:
        file.add_paragraph(
            printable(grid.caption), "Caption"
        ).paragraph_format.keep_with_next = True
    table = _add_table(file, [grid.header, *grid.rows], widths, numeric_columns(grid))
    heading = table.rows[0]
    heading._tr.get_or_add_trPr().append(element("<w:tblHeader />"))  # It repeats on each page.
    for cell in heading.cells:
        cell.paragraphs[0].style = "Table Heading"
        cell._tc.get_or_add_tcPr().append(shading("#EEF1F4"))
    return table


def _add_table(
    file: WordFile, rows: Sequence[Sequence[Cell]], widths: Sequence[int], numeric: Sequence[bool]
) -> Table:
    table = file.add_table(0, len(widths), TABLE_STYLE)
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Emu(TEXT_WIDTH * width // sum(widths))
    style = file.styles["Table Text"].style_id  # Finding it by name for each cell is slow.
    # Words would otherwise run into the numbers on their left.
    indents = [Mm(1.5) if a and not b else None for a, b in pairwise([False, *numeric])]
    for place, values in enumerate(rows, start=1):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(element("<w:cantSplit />"))
        joined = place < len(rows) and (len(rows) <= UNBROKEN_ROWS or place <= 2)
        for cell, value, right, indent in zip(row.cells, values, numeric, indents, strict=True):
            line = cell.paragraphs[0]
            line._p.style = style
            line.paragraph_format.keep_with_next = joined or None
            line.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else None
            line.paragraph_format.left_indent = indent
            _fill(cell, value)
    file.add_paragraph(style="Table End")  # Word joins tables that touch.
    return table


def _fill(cell: _Cell, value: Cell) -> None:
    run = cell.paragraphs[0].add_run(printable(value))
    if isinstance(value, Graded):
        fill, ink = grade_colours(value.severity)
        cell._tc.get_or_add_tcPr().append(shading(fill))
        run.font.color.rgb = RGBColor.from_string(ink.lstrip("#"))


def _add_signatures(file: WordFile) -> None:
    columns, roles = signatures()
    file.add_paragraph()
    # The page that is signed holds the last section, and so the input's fingerprint.
    for line in file.element.xpath(
        "(//w:p[w:pPr/w:pStyle/@w:val='Heading1'])[last()]/following::w:p"
    ):
        line.get_or_add_pPr().keepNext_val = True
    grid = Grid(columns, [[role, *[""] * (len(columns) - 1)] for role in roles])
    for row in _add_grid(file, grid, [1] * len(columns)).rows[1:]:
        row.height = Mm(11)
        row.cells[0].vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
