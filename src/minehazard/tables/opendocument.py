"""The merged cells of an ods workbook, which calamine does not report."""

from collections import defaultdict
from xml.parsers import expat

Merged = tuple[tuple[int, int], tuple[int, int]]  # The row and column of its first cell, and last.

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


def merged_cells(xml: bytes) -> dict[str, list[Merged]]:
    """By sheet, the cells of content.xml that are merged down a column."""
    found: dict[str, list[Merged]] = defaultdict(list)
    title, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal title, row, next_row, column

        def number(of: str) -> int:
            text = attributes.get(f"{_TABLE}number-{of}", "")
            return int(text[:9]) if text.isdecimal() else 1

        match tag.removeprefix(_TABLE):
            case "table":
                title, next_row = attributes.get(f"{_TABLE}name", ""), 0
            case "table-row":
                row, next_row, column = next_row, next_row + number("rows-repeated"), 0
            case "table-cell" | "covered-table-cell":
                if (height := number("rows-spanned")) > 1:
                    last = row + height - 1, column + number("columns-spanned") - 1
                    found[title].append(((row, column), last))
                column += number("columns-repeated")

    if b"number-rows-spanned" in xml:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = start
        parser.Parse(xml, True)
    return found
