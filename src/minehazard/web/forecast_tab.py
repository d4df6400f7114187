"""A monitoring record, and the forecast for its next shift."""

from functools import partial
from typing import Any

from nicegui import ui

from minehazard.i18n import _
from minehazard.reporting.document import Document
from minehazard.tables.sheet import Sheet
from minehazard.web import examples
from minehazard.web.source import TableSource
from minehazard.web.visit import Visit
from minehazard.web.widgets import (
    DocumentView,
    Job,
    Problem,
    button,
    date_orders,
    download,
    field,
    number,
    report_downloads,
)


def _forecast(sheet: Sheet, **options: Any) -> tuple[Any, Document]:
    """Its libraries load here, in the worker's thread, and not when the server starts."""
    from minehazard.reporting.forecast import describe
    from minehazard.workflows.forecast import outlook

    result = outlook(sheet, **options)
    return result, describe(result)


class ForecastTab:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._job = visit, Job(visit)
        self._source = TableSource(visit, self.refresh)
        self._form: dict[str, Any] = {"shift_hours": "8", "shift_start": "00:00"}

    def draw(self) -> None:
        ui.label(
            _("A catalogue of events with their times and energies, or a table of shifts.")
        ).classes("hint")
        self._source.draw(examples.catalogue)
        self._options = ui.column().classes("w-full")
        self._problem = Problem(self._visit)
        self._job.draw()
        self._downloads = ui.row().classes("items-center")
        self._report = DocumentView()

    async def refresh(self) -> None:
        visit, sheet = self._visit, self._source.sheet
        with self._options.clear():
            if sheet is not None:
                headers, ask = (
                    {name: name for name in sheet.frame},
                    partial(field, visit, self._form),
                )
                with ui.grid().classes("task-form"):
                    ask("shift_hours", _("Hours in a shift"))
                    ask("shift_start", _("A shift starts at"))
                    ask("dates", _("Order in dates"), date_orders(), clearable=True)
                    ask("time", _("Column of times"), headers, clearable=True)
                    ask("energy", _("Column of energies"), headers, clearable=True)
                    ask(
                        "unit",
                        _("Unit of energy"),
                        {u: u for u in ("J", "kJ", "MJ", "log10")},
                        clearable=True,
                    )
                button(visit, _("Forecast"), self._forecast, main=True)
        await self._forecast()

    def _keywords(self) -> dict[str, Any]:
        form = self._form
        return {
            "shift_hours": number(form["shift_hours"], float),
            "shift_start": form["shift_start"],
            "dates": form["dates"],
            "columns": {name: form[name] for name in ("time", "energy") if form[name]},
            "units": {"energy": form["unit"]} if form["unit"] else {},
        }

    async def _forecast(self) -> None:
        self._downloads.clear()
        await self._report.show(None)
        if (sheet := self._source.sheet) is None:
            return
        with self._problem.catching():
            result, document = await self._job.run(partial(_forecast, sheet, **self._keywords()))
            stem = _("{name} forecast", name=self._source.stem)
            with self._downloads.clear():
                download(self._visit, self._problem, _("Workbook"), f"{stem}.xlsx", result.save)
                report_downloads(self._visit, self._problem, stem, lambda: document)
            await self._report.show(document)
