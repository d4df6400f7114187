"""A table, graded row by row."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from minehazard.arrays import Ints
from minehazard.hazards.base import Hazard
from minehazard.i18n import _, listing
from minehazard.models.model import Model
from minehazard.reporting.assess import describe
from minehazard.web import examples
from minehazard.web.grid import ResultGrid
from minehazard.web.source import TableSource
from minehazard.web.visit import Visit
from minehazard.web.widgets import DocumentView, Problem, download, report_downloads
from minehazard.workflows.assess import assess_file


class TableTab:
    _columns_of: Ints | None  # The rows of the table that the choices on show were drawn for.

    def __init__(self, visit: Visit) -> None:
        self._visit, self._source = visit, TableSource(visit, self.refresh)
        self._turn = 0  # Work that a later change has overtaken stops, and shows nothing.

    def draw(self, hazard: Hazard, model: Model | None) -> None:
        visit = self._visit
        self._source.draw(partial(examples.sites, hazard, model), hazard.name)
        self._problem = Problem(visit)
        self._columns = ui.expansion(_("Columns and units")).classes("w-full boxed")
        self._columns.visible, self._columns_of = False, None
        self._bar = ui.linear_progress(show_value=False).props("indeterminate")
        self._bar.visible = False
        self._conclusion = DocumentView()
        self._downloads = ui.row().classes("items-center")
        self._grid = ResultGrid(visit.handler(self._edit))
        self._report = DocumentView()

    async def _edit(self, event: Any) -> None:
        cell = event.args
        self._source.edit(int(cell["rowId"]), int(cell["colId"]), str(cell.get("newValue") or ""))
        await self.refresh()

    async def refresh(self) -> None:
        self._turn += 1
        turn, visit, sheet = self._turn, self._visit, self._source.sheet
        self._downloads.clear()
        self._columns.visible = self._grid.visible = self._bar.visible = sheet is not None
        for view in (self._conclusion, self._report):
            await view.show(None)
        if sheet is None:
            self._problem.text = ""
            return
        if self._columns_of is not sheet.rows:
            self._columns_of = sheet.rows
            with self._columns.clear():
                self._source.choices.draw(sheet, visit.hazard)

        def give_way(done: int, total: int) -> None:
            if turn != self._turn or visit.closed:
                raise asyncio.CancelledError

        grade = partial(
            assess_file, visit.subject, sheet, **self._source.choices.keywords_for(visit.hazard)
        )
        summary = None
        with self._problem.catching():
            summary = await asyncio.to_thread(grade, progress=give_way)
            document = await asyncio.to_thread(describe, summary)
        if turn != self._turn:
            return
        self._bar.visible = False
        self._grid.show(sheet, summary)
        if not summary:
            self._columns.open()
            return
        unused = listing(summary.unused)
        self._columns.props["caption"] = unused and _("Not used: {headers}.", headers=unused)
        stem = _("{name} graded", name=self._source.stem)
        with self._downloads:
            download(visit, self._problem, _("Workbook"), f"{stem}.xlsx", grade)
            download(visit, self._problem, "CSV", f"{stem}.csv", grade)
            report_downloads(visit, self._problem, stem, lambda: document)
            ui.label(_("Click a heading to sort. Double-click a cell to correct it.")).classes(
                "hint"
            )
            if not summary.complete:
                ui.label(
                    _("The worst rows and a sample are shown. The downloads hold every row.")
                ).classes("hint")
        await self._conclusion.show(replace(document, sections=document.sections[:1]))
        await asyncio.sleep(0.3)  # The grid goes first: drawing charts would hold it up.
        if turn == self._turn:
            await self._report.show(replace(document, sections=document.sections[1:]))
