"""A document as HTML: a whole file that loads nothing, or a body for the workbench."""

from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from minehazard.i18n import language
from minehazard.reporting.closing import signatures
from minehazard.reporting.document import Chart, Document
from minehazard.reporting.layout import (
    PAGE_COLUMNS,
    PAGE_GAP,
    UNBROKEN_ROWS,
    fit,
    numbered,
    numeric_columns,
    printable,
)
from minehazard.reporting.render import fonts
from minehazard.tables.colours import grade_colours


def page_html(document: Document) -> str:
    """The whole report, with its styles, charts, font and a place to sign."""
    with language(document.language):
        body = (
            _templates()
            .get_template("body.html")
            .render(document=numbered(document), whole=True, signatures=signatures())
        )
    font = fonts.font_for(body)
    return (
        _templates()
        .get_template("page.html")
        .render(
            document=document,
            body=Markup(body),
            stylesheet=Markup(stylesheet()),
            font=font and _data_address("font/ttf", font),
        )
    )


def body_html(document: Document) -> str:
    """The sections of `document`, to stand in a page that includes `stylesheet()`."""
    with language(document.language):
        return (
            _templates().get_template("body.html").render(document=numbered(document), whole=False)
        )


def stylesheet() -> str:
    """The styles of `body_html`. They touch nothing outside it."""
    return _templates().get_template("report.css").render()


def chart_address(chart: Chart) -> str:
    """`chart` as the `src` of an image."""
    from minehazard.reporting.render.drawing import chart_svg

    return _data_address("image/svg+xml", chart_svg(chart).encode())


def _data_address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


def _clean(value: Any) -> str:
    return value if isinstance(value, Markup) else printable(value)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        finalize=_clean,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        chart_address=chart_address,
        fit=lambda grid: fit(grid, PAGE_COLUMNS, PAGE_GAP),
        gap=PAGE_GAP,
        unbroken_rows=UNBROKEN_ROWS,
        fonts=fonts,
        grade_colours=grade_colours,
        kind=lambda block: type(block).__name__,
        numeric_columns=numeric_columns,
    )
    return environment
