"""One site, typed in, whose grade follows each change."""

import asyncio
from collections import defaultdict

import pandas as pd
from nicegui import ui

from minehazard.hazards.base import Hazard
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _, capital
from minehazard.models.model import Model
from minehazard.reporting.formats import percent
from minehazard.reporting.site import describe
from minehazard.tables.binding import read_value
from minehazard.tables.colours import scale_colours
from minehazard.tables.template import allowed
from minehazard.web import examples
from minehazard.web.visit import Visit
from minehazard.web.widgets import DocumentView, Problem, field
from minehazard.workflows.assess import assess_file
from minehazard.workflows.summary import Summary


class SiteTab:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._forms: dict[str, dict[str, str]] = defaultdict(dict)  # By what grades it.
        self._stale = self._busy = False

    def draw(self, hazard: Hazard, model: Model | None) -> None:
        self._form, example = self._forms[self._visit.choice], examples.site(hazard, model)
        for name, value in example.items():
            self._form.setdefault(name, f"{value:g}")
        self._needed = set(example)
        self._boxes: dict[Indicator, ui.input] = {}
        with ui.element().classes("two-panes"):
            with ui.column().classes("pane"):
                ui.label(
                    _("These values are made up. Type your own, or a range such as 80~120.")
                ).classes("hint")
                shown = [*example, *(() if model or not hazard.formula else hazard.formula.inputs)]
                for name in dict.fromkeys(shown):
                    if name in example or hazard.by_name[name].predictor:
                        self._draw_field(hazard.by_name[name])
                if others := [each for each in hazard.indicators if each not in self._boxes]:
                    with ui.expansion(_("Other measurements")).classes("w-full").props("dense"):
                        ui.label(
                            _("To have a value above worked out from these, clear it.")
                        ).classes("hint")
                        for indicator in others:
                            self._draw_field(indicator)
            with ui.column().classes("pane").props("aria-live=polite"):
                self._problem = Problem(self._visit)
                self._grade = ui.column().classes("w-full gap-2")
                self._details = DocumentView()

    def _draw_field(self, indicator: Indicator) -> None:
        levels = {
            str(each.value) if indicator.label else each.label: indicator.show(each.value)
            for each in indicator.levels
        }
        if not indicator.ordered and self._form.get(indicator.name) not in {"", *levels}:
            self._form[indicator.name] = list(levels)[int(self._form[indicator.name])]
        choices = {**levels, "": _("not known")} if indicator.scored else None
        box = field(self._visit, self._form, indicator.name, indicator.title, choices, self.refresh)
        box.classes("w-full").props["placeholder"] = (
            allowed(indicator) if indicator.label and not choices else ""
        )
        self._boxes[indicator] = box

    async def refresh(self) -> None:
        """Changes that come while one is being graded are graded together, after it."""
        self._stale = True
        if self._busy:
            return
        self._busy = True
        try:
            while self._stale:
                self._stale = False
                await self._grade_site()
        finally:
            self._busy = False

    async def _grade_site(self) -> None:
        typed = {each: (self._form.get(each.name) or "").strip() for each in self._boxes}
        for indicator, text in typed.items():
            self._mark(indicator, text)
        typed = {each: text for each, text in typed.items() if text or each.name in self._needed}
        summary, view = None, self._grade
        with self._problem.catching():
            summary = await asyncio.to_thread(
                assess_file,
                self._visit.subject,
                pd.DataFrame({each.title: [text] for each, text in typed.items()}),
                columns={each.name: each.title for each in typed},
                units={each.name: each.unit for each in typed},
            )
        if view is self._grade and not view.is_deleted:
            with view.clear():
                if summary:
                    _draw_grade(summary)
            await self._details.show(describe(summary) if summary else None)

    def _mark(self, indicator: Indicator, text: str) -> None:
        cause = ""
        try:
            if text and not indicator.scored:
                read_value(indicator, text)
        except ValueError as error:
            cause = str(error)
        props = self._boxes[indicator].props
        if props.get("error-message", "") != cause:
            props.update({"error": bool(cause), "error-message": cause})


def _draw_grade(summary: Summary) -> None:
    row, grades = summary.rows.iloc[0], summary.hazard.grades
    colours = scale_colours(len(grades))
    if row["grade"] < 0:
        ui.label(_("Not graded. That does not mean safe.")).classes("verdict ungraded")
        return
    fill, ink = colours[row["grade"]]
    ui.label(_("Assessed grade")).classes("hint")
    ui.label(capital(grades[row["grade"]].title)).classes("verdict").style(
        f"background: {fill}; color: {ink}"
    )
    if summary.model:
        with ui.grid().classes("chances"):
            for grade, (fill, _ink) in zip(grades, colours, strict=True):
                chance = row[f"p_{grade.code}"]
                ui.label(grade.title)
                ui.element().classes("bar").style(f"background: {fill}; width: {chance:.1%}")
                ui.label(percent(chance)).classes("text-right")
