"""The parts that every tab uses: fields that remember, problems, long work and downloads."""

import asyncio
import logging
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from nicegui import ui

from minehazard.errors import InputError
from minehazard.i18n import _
from minehazard.reporting.document import Document
from minehazard.reporting.output import write_report
from minehazard.reporting.render.html import body_html
from minehazard.web.visit import Visit

T = TypeVar("T")
Form = MutableMapping[str, Any]


def field(
    visit: Visit,
    form: Form,
    key: str,
    label: str,
    choices: dict[str, str] | None = None,
    changed: Callable[[], Any] = lambda: None,
    **more: Any,
) -> Any:
    """A text box, or a list of `choices`, whose value lives in `form` and so outlives it."""

    def store(event: Any) -> Any:
        form[key] = event.value
        return changed()

    if choices is None:
        box: Any = ui.input(label, value=form.get(key, ""), **more).props("maxlength=200")
    else:
        if more.get("multiple"):
            form[key] = [each for each in form.get(key) or () if each in choices]
        elif form.get(key) not in choices:
            form[key] = None
        box = ui.select(choices, label=label, value=form[key], **more).props("options-dense")
    return box.props("outlined dense stack-label hide-bottom-space").on_value_change(
        visit.handler(store)
    )


def button(visit: Visit, label: str, action: Callable[[], Any], main: bool = False) -> ui.button:
    style = "unelevated" if main else "outline"
    return ui.button(label, on_click=visit.handler(action)).props(f"no-caps {style}")


class Problem(ui.label):
    """Where an error is shown, beside its cause."""

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self._visit = visit
        self.classes("problem").props("role=alert")

    @contextmanager
    def catching(self) -> Iterator[None]:
        self.text = ""
        try:
            yield
        except InputError as error:
            self.text = self._visit.plain(error)
        except Exception as error:
            logging.getLogger(__name__).exception("unexpected")
            self.text = _("This failed through a fault in minehazard: {cause}", cause=repr(error))


class _Cancelled(Exception):
    pass


class Job:
    """Long work in a thread, with a bar and a way to cancel. It outlives a redrawn page."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self.running, self._cancelled, self._share = visit, False, False, 0.0

    def draw(self) -> None:
        with ui.row().classes("w-full items-center no-wrap") as self._row:
            self._bar = ui.linear_progress(show_value=False, size="8px").classes("grow")
            button(self._visit, _("Cancel"), partial(setattr, self, "_cancelled", True))
        self._row.visible = self.running

    def _progress(self, done: int, total: int) -> None:
        if self._cancelled or self._visit.closed:
            raise _Cancelled
        self._share = done / total

    async def run(self, work: Callable[..., T]) -> T:
        """The result of `work(progress=...)`."""
        if self.running:
            raise InputError(_("Wait for the work in hand, or cancel it."))
        self.running, self._cancelled, self._share = True, False, 0.0
        task = asyncio.ensure_future(asyncio.to_thread(work, progress=self._progress))
        try:
            while not task.done():
                self._row.visible, self._bar.value = True, self._share
                await asyncio.wait([task], timeout=0.2)
            result = task.result()
            self._progress(1, 1)
            return result
        except _Cancelled:
            raise InputError(_("Cancelled.")) from None
        finally:
            self.running = self._row.visible = False


class DocumentView(ui.html):
    """A document, of which only the latest to be asked for is shown. Its renderer escapes it."""

    def __init__(self) -> None:
        super().__init__(sanitize=False)
        self._latest: Document | None = None
        self.classes("w-full")

    async def show(self, document: Document | None) -> None:
        self._latest = document
        if document is None or document.charts:  # Old findings must not stand beside new ones.
            self.content = ""
        content = await asyncio.to_thread(body_html, document) if document else ""
        if self._latest is document and not self.is_deleted:
            self.content = content


def download(
    visit: Visit, problem: Problem, label: str, name: str, write: Callable[[Path], Any]
) -> None:
    """A button that sends what `write` writes. It goes down this visit's socket, not to a URL."""

    async def send() -> None:
        path = visit.path(name)
        pressed.props("loading")
        with problem.catching():
            await asyncio.to_thread(write, path)
            ui.download.content(path.read_bytes(), path.name)
            path.unlink()
        pressed.props(remove="loading")

    pressed = button(visit, label, send).props("icon=download")


def report_downloads(
    visit: Visit, problem: Problem, stem: str, document: Callable[[], Document]
) -> None:
    for label, suffix in [(_("Word report"), ".docx"), (_("HTML report"), ".html")]:
        download(visit, problem, label, stem + suffix, lambda path: write_report(document(), path))


def date_orders() -> dict[str, str]:
    return {
        "ymd": _("year, month, day"),
        "dmy": _("day, month, year"),
        "mdy": _("month, day, year"),
    }


def number(text: str, kind: Callable[[str], T]) -> T:
    try:
        return kind(text)
    except ValueError:
        raise InputError(_("“{text}” is not a number.", text=text)) from None
