"""The one page. Its tabs keep what the user entered, so it can be redrawn at any time."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from minehazard import hazards
from minehazard.errors import InputError
from minehazard.i18n import _, language
from minehazard.models.model import Model, load
from minehazard.reporting.render import fonts
from minehazard.reporting.render.html import stylesheet
from minehazard.web.forecast_tab import ForecastTab
from minehazard.web.learn_tab import LearnTab
from minehazard.web.site_tab import SiteTab
from minehazard.web.source import upload
from minehazard.web.table_tab import TableTab
from minehazard.web.visit import Visit
from minehazard.web.widgets import Problem, button
from minehazard.workflows.grading.plan import resolve

_LANGUAGES = {"en": "English", "zh": "中文"}


class Page:
    def __init__(self, language: str) -> None:
        self._visit = visit = Visit(language)
        self._site, self._table = SiteTab(visit), TableTab(visit)
        self._learn, self._forecast = LearnTab(visit, self._use), ForecastTab(visit)
        self._tab = "site"

    def open(self) -> None:
        own = Path(__file__).with_name("page.css").read_text("utf-8")
        families = ", ".join(f'"{name}"' for name in (*fonts.SYSTEM_FAMILIES, fonts.FAMILY))
        font = f'font-family: "{fonts.FAMILY}"; src: url(/font.ttf); unicode-range: U+2E80-FFEF'
        ui.add_css(f"{stylesheet()}{own} @font-face {{ {font} }} :root {{ --chinese: {families} }}")
        ui.colors(primary="#17405f", negative="#990d26")
        ui.context.client.on_delete(self._visit.close)
        self._frame = ui.column().classes("frame")
        with language(self._visit.language):
            self._draw()
        ui.timer(0, self._refresh, once=True)

    def _draw(self) -> None:
        visit = self._visit
        with self._frame.clear():
            self._frame.props(f"lang={visit.language}")
            self._draw_header()
            titles = {
                "site": _("One site"),
                "table": _("A table"),
                "learn": _("Learn from cases"),
                "forecast": _("Seismic forecast"),
            }
            with ui.tabs().props("no-caps align=left").classes("w-full") as self._tabs:
                for name, title in titles.items():
                    ui.tab(name, title)
            self._tabs.value = self._tab
            self._tabs.on_value_change(lambda event: setattr(self, "_tab", event.value))
            try:
                grader = resolve(visit.subject)
            except InputError:
                grader = None
            self._drawn: list[Any] = [self._learn, self._forecast]
            with ui.tab_panels(self._tabs, value=self._tab, animated=False).classes("w-full"):
                graded: dict[str, SiteTab | TableTab] = {"site": self._site, "table": self._table}
                for name, tab in graded.items():
                    with ui.tab_panel(name):
                        if grader:
                            tab.draw(*grader)
                            self._drawn.append(tab)
                        else:
                            self._draw_no_grader()
                with ui.tab_panel("learn"):
                    self._learn.draw()
                with ui.tab_panel("forecast"):
                    self._forecast.draw()
            ui.label(_("Decision support, on this computer alone. Nothing leaves it.")).classes(
                "hint"
            )

    def _draw_header(self) -> None:
        visit = self._visit
        subjects = {name: hazard.title for name, hazard in hazards.every().items()}
        subjects |= {name: _("Model: {name}", name=name) for name in visit.models}
        with ui.row().classes("w-full items-center"):
            ui.label("minehazard").classes("brand")
            choice = ui.select(subjects, label=_("Hazard"), value=visit.choice).classes("subject")
            choice.props("outlined dense options-dense").on_value_change(
                visit.handler(self._choose)
            )
            opener = ui.element()
            ui.space()
            toggle = ui.toggle(_LANGUAGES, value=visit.language).props("no-caps unelevated")
            toggle.on_value_change(visit.handler(self._translate))
        self._problem = Problem(visit)
        with opener:
            upload(visit, _("Open a saved model"), self._open_model, self._problem).props(
                "accept=.mhz"
            ).classes("small")

    def _draw_no_grader(self) -> None:
        hazard = self._visit.hazard
        if hazard.forecasts:
            text, tab = _("Seismic hazard is forecast from a monitoring record."), "forecast"
        else:
            text, tab = (
                _("No public cases exist for this hazard. Train a model on your own."),
                "learn",
            )
        ui.label(text)
        ui.label(_(hazard.scope)).classes("hint")
        button(self._visit, _("Go there"), partial(self._tabs.set_value, tab), main=True)

    async def _refresh(self) -> None:
        with language(self._visit.language):
            await asyncio.gather(*(tab.refresh() for tab in reversed(self._drawn)))

    async def _redraw(self) -> None:
        with language(self._visit.language), self._frame:
            self._draw()
            await self._refresh()

    async def _translate(self, event: Any) -> None:
        self._visit.language = event.value
        await self._redraw()

    async def _choose(self, event: Any) -> None:
        self._visit.choice = event.value
        if event.value not in self._visit.models and self._visit.hazard.forecasts:
            self._tab = "forecast"
        await self._redraw()

    async def _open_model(self, path: Path) -> None:
        with self._problem.catching():
            await self._use(f"{path.stem}.mhz", await asyncio.to_thread(load, path))

    async def _use(self, name: str, model: Model) -> None:
        visit, stem, copy = self._visit, name.removesuffix(".mhz"), 1
        while visit.models.setdefault(name, model) is not model:
            name = f"{stem} ({(copy := copy + 1)}).mhz"
        visit.choice, self._tab = name, "site"
        await self._redraw()
