"""Graded cases: check them, train on them, compare methods, and rank indicators."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from nicegui import ui

from minehazard.errors import InputError
from minehazard.i18n import N_, _
from minehazard.i18n import language as speaking
from minehazard.models.model import Model
from minehazard.reporting.document import Document
from minehazard.tables.sheet import Sheet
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

# For each module of `workflows` and `reporting`: its button, and the function that does the work.
_ACTIONS = {
    "check": (N_("Check the cases"), "check"),
    "train": (N_("Train a model"), "training"),
    "compare": (N_("Compare methods"), "comparison"),
    "select": (N_("Rank the indicators"), "selection"),
}
_NUMBERS = {"miss_cost": float, "seed": int}


def _run(action: str, source: Any, progress: Any = None, **keywords: Any) -> Any:
    """scikit-learn loads here, in the worker's thread, and not when the server starts."""
    work = getattr(import_module(f"minehazard.workflows.{action}"), _ACTIONS[action][1])
    return (
        work(source, **keywords)
        if action == "check"
        else work(source, progress=progress, **keywords)
    )


def _describe(action: str, result: Any) -> Document:
    return import_module(f"minehazard.reporting.{action}").describe(result)


class LearnTab:
    _task_of: Sheet | None  # The table that the choices on show were drawn for.

    def __init__(self, visit: Visit, use: Callable[[str, Model], Awaitable[None]]) -> None:
        self._visit, self._use, self._job = visit, use, Job(visit)
        self._source = TableSource(visit, self._changed)
        self._form: dict[str, Any] = {"method": "auto"}
        self._done: tuple[str, Any, Callable[[], Any], str] | None = None

    def draw(self) -> None:
        visit, hazard = self._visit, self._visit.hazard
        ui.label(
            _("One row a case, with its measurements and the grade that was observed.")
        ).classes("hint")
        self._source.draw(template_of=hazard.name)
        self._task, self._task_of = ui.column().classes("w-full"), None
        self._problem = Problem(visit)
        self._job.draw()
        self._results = ui.row().classes("items-center")
        self._report = DocumentView()

    async def refresh(self) -> None:
        await self._draw_task()
        await self._show()

    async def _changed(self) -> None:
        self._problem.text = ""
        await self._draw_task()

    async def _draw_task(self) -> None:
        sheet, visit = self._source.sheet, self._visit
        if sheet is self._task_of:
            return
        self._task_of = sheet
        self._task.clear()
        if sheet is None:
            return
        methods = await asyncio.to_thread(import_module, "minehazard.workflows.methods")
        headers = {name: name for name in sheet.frame}

        def ask(key: str, label: str, choices: dict[str, str] | None = None, **more: Any) -> None:
            """Findings name the command's options, so the fields do too."""
            flag = "" if key == "kind" else f" (--{key.replace('_', '-')})"
            field(visit, self._form, key, label + flag, choices, **more)

        kinds = {"hazard": visit.hazard.title} if visit.hazard.name else {}
        kinds["own"] = _("Something else: use all my columns")
        if self._form.get("kind") not in kinds:
            self._form["kind"] = next(iter(kinds))
        with self._task:
            with ui.grid().classes("task-form"):
                ask("kind", _("The cases are of"), kinds)
                ask("target", _("Column of grades"), headers, clearable=True)
                ask("grades", _("Grades, best to worst"), placeholder=",".join(visit.hazard.codes))
                ask("group", _("Column of sites, kept whole in testing"), headers, clearable=True)
                ask("time", _("Column of dates, to test forward"), headers, clearable=True)
                ask("baseline", _("Column of your present rule's grades"), headers, clearable=True)
            with (
                ui.expansion(_("More choices")).classes("w-full boxed"),
                ui.grid().classes("task-form"),
            ):
                ask(
                    "method",
                    _("Method"),
                    {name: name for name, each in methods.METHODS.items() if each.saves},
                )
                ask("ignore", _("Columns not to learn from"), headers, multiple=True)
                ask("keep", _("Columns to learn from all the same"), headers, multiple=True)
                ask("categorical", _("Columns of codes"), headers, multiple=True)
                ask("dangerous_from", _("First dangerous grade"))
                ask("miss_cost", _("Miss cost"))
                ask("dates", _("Order in dates"), date_orders(), clearable=True)
                ask("seed", _("Seed"))
            if visit.hazard.name:
                with ui.expansion(_("Columns and units")).classes("w-full boxed"):
                    self._source.choices.draw(sheet, visit.hazard, settings=False)
            with ui.row():
                for action, (label, _function) in _ACTIONS.items():
                    button(visit, _(label), partial(self._start, action), main=action == "train")

    def _keywords(self) -> dict[str, Any]:
        keywords = {key: value for key, value in self._form.items() if value and key != "method"}
        for key in _NUMBERS.keys() & keywords:
            keywords[key] = number(keywords[key], _NUMBERS[key])
        if keywords.pop("kind") == "own":
            if not (keywords.get("target") and keywords.get("grades")):
                raise InputError(_("Choose the column of grades, and list the grades in order."))
            return keywords
        hazard = self._visit.hazard
        return keywords | self._source.choices.keywords(hazard.by_name) | {"hazard": hazard.name}

    async def _start(self, action: str) -> None:
        with self._problem.catching():
            sheet, keywords, language = self._source.sheet, self._keywords(), self._visit.language
            method = {"method": self._form["method"]} if action == "train" else {}
            result = await self._job.run(partial(_run, action, sheet, **keywords, **method))
            self._done = action, result, partial(_run, "check", sheet, **keywords), language
        await self._show()

    async def _show(self) -> None:
        if not self._done:
            return
        visit, (action, result, check_again, language) = self._visit, self._done
        with speaking(visit.language):
            if language != visit.language:  # Findings are worded as they are found.
                found = await asyncio.to_thread(check_again)
                result = found if action == "check" else replace(result, check=found)
            document = await asyncio.to_thread(_describe, action, result)
            stem = self._source.stem
            with self._results.clear():
                if action == "train":
                    name = f"{stem}.mhz"
                    button(
                        visit,
                        _("Grade with this model"),
                        partial(self._use, name, result.model),
                        main=True,
                    )
                    download(visit, self._problem, _("Save the model"), name, result.model.save)
                report_downloads(visit, self._problem, f"{stem} {action}", lambda: document)
        await self._report.show(document)
