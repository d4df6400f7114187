"""Reports and charts as files. Each renderer loads only when it is asked for."""

import re
from pathlib import Path

from minehazard.errors import InputError
from minehazard.files import StrPath, atomic_write, check_output, explain
from minehazard.i18n import _
from minehazard.reporting.document import Document

REPORT_SUFFIXES = (".html", ".docx")


def report_bytes(document: Document, suffix: str) -> bytes:
    """The contents of a report file, where `suffix` is ".html" or ".docx"."""
    if suffix == ".docx":
        from minehazard.reporting.render.word import word_bytes

        return word_bytes(document)
    from minehazard.reporting.render.html import page_html

    return page_html(document).encode()


def write_report(document: Document, path: StrPath) -> None:
    """Write `document` to `path`, as HTML or for Word according to its ending."""
    path = check_output(path, REPORT_SUFFIXES)
    _write(path, report_bytes(document, path.suffix.lower()))


def write_charts(document: Document, folder: StrPath) -> list[Path]:
    """Write each chart into `folder` as SVG and as 300 dpi PNG, and return the files.

    A file's name starts with the number that its figure has in the report.
    """
    from minehazard.reporting.render.drawing import chart_png, chart_svg

    try:
        Path(folder).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            _("The folder {folder} was not made: {cause}", folder=folder, cause=explain(error))
        ) from error
    written = []
    for number, chart in enumerate(document.charts, start=1):
        name = re.sub(r"\W+", "-", f"{number:02}-{chart.name[:60]}").strip("-")
        for suffix, data in [(".svg", chart_svg(chart).encode()), (".png", chart_png(chart))]:
            written.append(Path(folder, name + suffix))
            _write(written[-1], data)
    return written


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as scratch:
        scratch.write_bytes(data)
