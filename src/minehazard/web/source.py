"""Getting a table from the user, and correcting its cells."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from nicegui import ui

from minehazard.i18n import _
from minehazard.tables.reader import fingerprint, read_sheet
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.tables.template import template
from minehazard.web.columns import ColumnChoices
from minehazard.web.guard import UPLOAD_MB
from minehazard.web.visit import Visit
from minehazard.web.widgets import Problem, button, download, field

PASTED_CHARACTERS = 200_000  # The socket carries a megabyte at a time.


def upload(
    visit: Visit, label: str, take: Callable[[Path], Awaitable[None]], problem: Problem
) -> ui.upload:
    """A place to drop a file, or to click and pick one."""

    async def receive(event: Any) -> None:
        await event.file.save(path := visit.path(event.file.name))
        zone.reset()
        await take(path)

    def refuse() -> None:
        problem.text = _(
            "The page takes one file of up to {size} MB. The command line takes larger ones.",
            size=UPLOAD_MB,
        )

    zone = ui.upload(label=label, auto_upload=True, max_file_size=UPLOAD_MB * 10**6)
    zone.on_upload(visit.handler(receive)).on_rejected(visit.handler(refuse))
    return zone.props("flat").classes("drop")


class TableSource:
    """A table and its input options. `changed` hears of every change to either."""

    def __init__(self, visit: Visit, changed: Callable[[], Awaitable[None]]) -> None:
        self.sheet: Sheet | None = None
        self._visit, self._changed = visit, changed
        self._path: Path | None = None
        self._file: dict[str, str] = {}
        self.choices = ColumnChoices(visit, changed)

    def draw(
        self, example: Callable[[], pd.DataFrame] | None = None, template_of: str = ""
    ) -> None:
        visit, zone = self._visit, ui.column().classes("w-full gap-2")
        self._problem = Problem(visit)
        with zone:
            upload(
                visit,
                _("Drop a spreadsheet here, or click to choose one"),
                self._take,
                self._problem,
            )
            with ui.row().classes("w-full items-center"):
                button(visit, _("Paste a table"), self._paste_dialog().open)
                if example:
                    button(
                        visit,
                        _("Try a made-up example"),
                        lambda: self._take_text(
                            example().to_csv(index=False), _("made-up example")
                        ),
                    )
                if template_of:
                    write = partial(template, template_of)
                    download(visit, self._problem, _("Template"), f"{template_of}.xlsx", write)
            with ui.row().classes("w-full items-center") as self._reading:
                self._name = ui.label().classes("font-medium")
                for key, label in [("sheet", _("Sheet")), ("encoding", _("Encoding"))]:
                    field(
                        visit,
                        self._file,
                        key,
                        label,
                        changed=self._read,
                        placeholder=_("automatic"),
                    ).props("debounce=700")
        self._show_name()

    def _paste_dialog(self) -> ui.dialog:
        async def accept() -> None:
            if len(box.value) >= PASTED_CHARACTERS:
                box.error = _("That is too long to paste. Upload it as a file.")
                return
            dialog.close()
            await self._take_text(box.value, _("pasted table"))

        with ui.dialog() as dialog, ui.card().classes("w-full"):
            box = ui.textarea(
                _("Copy the cells with their header, and paste them here"), validation={}
            )
            box.props(f"outlined autofocus rows=10 maxlength={PASTED_CHARACTERS}").classes("w-full")
            button(self._visit, _("Use this table"), accept, main=True)
        return dialog

    async def _take_text(self, text: str, name: str) -> None:
        (path := self._visit.path(name)).write_text(text, "utf-8-sig", errors="replace")
        await self._take(path)

    async def _take(self, path: Path) -> None:
        """Choices made for one file do not carry over to the next."""
        self._path = path
        self.choices = ColumnChoices(self._visit, self._changed)
        await self._read()

    async def _read(self) -> None:
        assert self._path
        path, self.sheet = self._path, None
        options = InputOptions(self._file.get("sheet") or None, self._file.get("encoding") or None)
        with self._problem.catching():
            sheet = await asyncio.to_thread(
                read_sheet, path, options, self._visit.hazard.indicators
            )
            if path is self._path:
                self.sheet = replace(sheet, digest=fingerprint(path))
        self._show_name()
        await self._changed()

    def _show_name(self) -> None:
        self._reading.visible = self._path is not None
        if self.sheet is None:
            self._name.text = self._path.name if self._path else ""
        else:
            self._name.text = _("{file}: {rows} rows", file=self.sheet.name, rows=len(self.sheet))

    @property
    def stem(self) -> str:
        return self._path.stem if self._path else ""

    def edit(self, position: int, column: int, text: str) -> None:
        """Correct a cell. The table is then no longer its file, and is named and hashed anew."""
        assert self.sheet is not None
        sheet, frame = self.sheet, self.sheet.frame.copy()
        cells = frame.iloc[:, column].astype("str" if sheet.is_text else object)
        cells.iloc[position] = text or None
        frame.isetitem(column, cells)
        name = _("{file} (edited)", file=sheet.name) if sheet.digest else sheet.name
        # A row that had too many cells kept them in its last, so correcting that one mends it.
        mended = position if column == frame.shape[1] - 1 else None
        faults = {at: cause for at, cause in sheet.faults.items() if at != mended}
        self.sheet = replace(sheet, frame=frame, name=name, digest="", faults=faults)
        self._show_name()
