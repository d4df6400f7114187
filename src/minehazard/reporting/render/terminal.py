"""A document in the terminal. Text goes in as `Text`, so none of it is read as markup."""

from collections.abc import Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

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
from minehazard.reporting.layout import fit, numeric_columns, printable, wrap
from minehazard.tables.colours import grade_colours

_TONES = {"plain": "", "lead": "bold", "small": "dim"}


def show(document: Document, console: Console | None = None) -> None:
    """Print `document`, without its charts and its report-only sections."""
    console = console or Console()
    console.print(_text(document.title, "bold"))
    if document.subtitle:
        console.print(_text(document.subtitle, "dim"))
    for section in document.sections:
        blocks = [block for block in section.blocks if not isinstance(block, Chart)]
        if section.report_only or not blocks:
            continue
        if section.heading:
            console.print()
            console.rule(_text(section.heading, "bold"), align="left", style="dim")
        for place, block in enumerate(blocks):
            if place or not section.heading:
                console.print()
            for part in _parts(block, console.width):
                console.print(part)


def _parts(block: Block, width: int) -> Iterator[RenderableType]:
    match block:
        case Paragraph(text, "warning"):
            yield _hanging([(Text("!", "bold red"), text)], width, gap=1, style="bold")
        case Paragraph(text, tone):
            yield _text(text, _TONES[tone], width)
        case Bullets(items):
            yield _hanging([(Text("-"), item) for item in items], width, gap=1)
        case Facts(pairs):
            yield _hanging([(_text(label, "dim"), value) for label, value in pairs], width, gap=2)
        case Grid(caption=caption):
            if caption:
                yield _text(caption, "italic", width)
            for place, (piece, widths) in enumerate(fit(block, width + 2, gap=2)):
                if place:
                    yield Text()
                yield _table(piece, widths)


def _hanging(pairs: list[tuple[Text, str]], width: int, gap: int, style: str = "") -> Table:
    label = min(max((left.cell_len for left, _right in pairs), default=1), width // 2)
    columns = Column(min_width=label, max_width=label, overflow="fold"), Column(overflow="fold")
    table = Table.grid(*columns, padding=(0, gap, 0, 0))
    for left, right in pairs:
        table.add_row(left, _text(right, style, width - label - gap))
    return table


def _table(grid: Grid, widths: list[int]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading, width, numeric in zip(grid.header, widths, numeric_columns(grid), strict=True):
        title = _text(heading, width=width)
        table.add_column(
            title, width=width, justify="right" if numeric else "left", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*(_text(cell, width=width) for cell, width in zip(row, widths, strict=True)))
    return table


def _text(cell: Cell, style: str = "", width: int | None = None) -> Text:
    if isinstance(cell, Graded):
        fill, ink = grade_colours(cell.severity)
        style = f"{ink} on {fill}"
    text = printable(cell)
    return Text.assemble((wrap(text, width) if width and not text.isascii() else text, style))
