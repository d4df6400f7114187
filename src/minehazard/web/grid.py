"""A table and its results on the page: sortable, with the input cells open to correction."""

import json
from collections.abc import Callable
from typing import Any

import pandas as pd
from nicegui import ui
from rich.cells import cell_len

from minehazard.i18n import _
from minehazard.tables.colours import scale_colours
from minehazard.tables.results import STATUSES, grade_columns, headings
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import as_text
from minehazard.workflows.summary import Summary

_UNGRADED_ROWS = 200  # shown of a table that cannot be graded yet
_LEADING = ("assessed_grade", "status")
_PROSE = ("notes", "drivers", "to_lower", "basis")
_BY_NUMBER = (
    "(a, b) => parseFloat(a) - parseFloat(b) || "
    "(a ?? '').localeCompare(b ?? '', undefined, {numeric: true})"
)


class ResultGrid(ui.column):
    _grid: ui.aggrid

    def __init__(self, edited: Callable[[Any], Any]) -> None:
        super().__init__()
        self._edited, self._layout = edited, list[tuple[str, str]]()
        self.classes("w-full")

    def show(self, sheet: Sheet, summary: Summary | None) -> None:
        """With the same columns as before, the user's sorting and scrolling are kept."""
        shown = summary.rows.index if summary else sheet.frame.index[:_UNGRADED_ROWS]
        cells = pd.DataFrame({"position": shown, "row": sheet.rows[shown]}, shown)
        columns: list[dict[str, Any]] = [
            {"field": "row", "headerName": _("Row"), "width": 72, "pinned": "left"}
        ]
        for place, (header, typed) in enumerate(sheet.frame.loc[shown].items()):
            cells[str(place)] = as_text(typed)
            longest = (
                cells[str(place)].head(50).dropna().map(cell_len).max()
                if typed.head(50).notna().any()
                else 0
            )
            width = int(min(max(96, 5 * cell_len(header) + 50, 8 * longest + 44), 260))
            columns.append(
                {
                    "field": str(place),
                    "headerName": header,
                    "width": width,
                    "editable": True,
                    ":comparator": _BY_NUMBER,
                }
            )
        if summary:
            results = [
                _result(summary, name, title, cells)
                for name, title in headings(summary.hazard).items()
                if name in summary.rows
            ]
            results.sort(key=lambda column: (not column.get("pinned"), column["width"] > 200))
            columns += results
        rows = [
            dict(zip(cells, row, strict=True))
            for row in cells.to_numpy(object, na_value=None).tolist()
        ]
        if (layout := [(each["field"], each["headerName"]) for each in columns]) == self._layout:
            self._grid.run_grid_method("setGridOption", "rowData", rows)
            return
        self._layout = layout
        options = {
            "columnDefs": columns,
            "rowData": rows,
            "defaultColDef": {
                "wrapHeaderText": True,
                "autoHeaderHeight": True,
                "cellDataType": False,
            },
            ":getRowId": "row => String(row.data.position)",
            "rowHeight": 30,
            "suppressFieldDotNotation": True,
            "stopEditingWhenCellsLoseFocus": True,
            "tooltipShowDelay": 300,
        }
        with self.clear():
            self._grid = ui.aggrid(options, auto_size_columns=False).classes("results")
            self._grid.style(f"height: {min(len(rows), 14) * 30 + 90}px")
            self._grid.on("cellValueChanged", self._edited, ["rowId", "colId", "newValue"])


def _result(summary: Summary, name: str, title: str, cells: pd.DataFrame) -> dict[str, Any]:
    """Add a result to `cells`, and describe its column. Codes go as ranks, so that they sort."""
    hazard, values = summary.hazard, summary.rows[name]
    column: dict[str, Any] = {"field": name, "headerName": title, "width": 124}
    if name in _LEADING:
        column["pinned"] = "left"
    if name in grade_columns(hazard):
        colours = scale_colours(len(hazard.grades))
        styles = [{"background": fill, "color": ink} for fill, ink in colours]
        labels, codes = [grade.title for grade in hazard.grades], hazard.codes
    elif name == "status":
        styles = [{}, {"color": "#8a4b00"}, {"background": "#4d4d4d", "color": "#ffffff"}]
        labels, codes = list(map(_, STATUSES.values())), list(STATUSES)
        column["tooltipField"] = "notes"
    else:
        cells[name] = values if name in _PROSE else values.round(4)
        return column | ({"width": 420, "tooltipField": name} if name in _PROSE else {})
    cells[name] = values.map({code: rank for rank, code in enumerate(codes)}).astype("Int64")
    plain = {"background": "none", "color": "inherit"}
    looks = json.dumps([plain | style for style in styles])
    column["refData"] = {str(rank): label for rank, label in enumerate(labels)}
    return column | {":cellStyle": f"cell => {looks}[cell.value] ?? {json.dumps(plain)}"}
