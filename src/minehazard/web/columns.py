"""The user's word on which column is what, and in what unit."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from nicegui import ui

from minehazard.hazards.base import Hazard
from minehazard.i18n import _
from minehazard.tables.matches import find_candidates
from minehazard.tables.sheet import Sheet
from minehazard.tables.units import alternatives
from minehazard.web.visit import Visit
from minehazard.web.widgets import field

_NO_COLUMN = "\0"


class ColumnChoices:
    def __init__(self, visit: Visit, changed: Callable[[], Awaitable[None]]) -> None:
        self._visit, self._changed = visit, changed
        self._columns: dict[str, str] = {}
        self._units: dict[str, str] = {}
        self._settings: dict[str, str] = {}

    def keywords(self, names: Iterable[str]) -> dict[str, Any]:
        """The options that were chosen for these indicators and settings."""
        wanted = set(names)

        def chosen(form: dict[str, str]) -> dict[str, str]:
            return {k: v.replace(_NO_COLUMN, "") for k, v in form.items() if v and k in wanted}

        return {
            "columns": chosen(self._columns),
            "units": chosen(self._units),
            "settings": chosen(self._settings),
        }

    def keywords_for(self, hazard: Hazard) -> dict[str, Any]:
        return self.keywords([*hazard.by_name, *(each.name for each in hazard.settings)])

    def draw(self, sheet: Sheet, hazard: Hazard, settings: bool = True) -> None:
        """For each indicator, its column, its unit, or one value for every row."""
        visit, indicators = self._visit, hazard.indicators
        headers = {header: header for header in sheet.frame}
        found = find_candidates(sheet, indicators)
        with ui.grid().classes("columns-form"):
            for each in sorted(indicators, key=lambda each: not found[each.name]):
                seen = " / ".join(match.header for match in found[each.name]) or _("none found")
                automatic = _("{a}: {b}", a=_("automatic"), b=seen)
                ui.label(each.title)
                self._columns.setdefault(each.name, "")
                columns = {"": automatic, **headers, _NO_COLUMN: _("no column")}
                field(
                    visit,
                    self._columns,
                    each.name,
                    _("Column") + " (--column)",
                    columns,
                    self._changed,
                )
                if units := alternatives(each.unit):
                    self._units.setdefault(each.name, "")
                    choices = {"": _("as headed"), **{unit: unit for unit in units}}
                    field(
                        visit,
                        self._units,
                        each.name,
                        _("Unit") + " (--unit)",
                        choices,
                        self._changed,
                    )
                else:
                    ui.label()
                field(
                    visit,
                    self._settings,
                    each.name,
                    _("One value for every row") + " (--set)",
                    changed=self._changed,
                ).props("debounce=700")
            for setting in hazard.settings if settings else ():
                ui.label(_(setting.help)).classes("col-span-3")
                field(
                    visit, self._settings, setting.name, setting.name, changed=self._changed
                ).props("debounce=700")
