"""A chart as SVG or PNG, in the house style, from any thread."""

import re
import threading
import warnings
from functools import cache
from io import BytesIO
from typing import Any

from matplotlib import font_manager, style, ticker
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from minehazard.i18n import language
from minehazard.reporting.document import Chart
from minehazard.reporting.figures.palette import FAINT, GREY, INK, SERIES
from minehazard.reporting.render import fonts

WIDTH = 6.7  # inches: an A4 page less its margins
DPI = 300

# Matplotlib's settings belong to the whole process, so charts take turns.
_TURN = threading.Lock()
_STYLE = {
    "text.parse_math": False,  # A user's "$" is a dollar sign.
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 9),
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.4,
    "lines.markersize": 5,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "figure.labelsize": 9,
    "figure.constrained_layout.wspace": 0.06,
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 8.5 for axis in "xy"},
    "svg.fonttype": "path",  # The reader needs no font.
    "svg.hashsalt": "minehazard",  # The same chart gives the same file.
}


def chart_svg(chart: Chart) -> str:
    """`chart` as an SVG file that needs no font and holds none of the user's text as markup."""
    svg = _render(
        chart, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
    )
    return re.sub(r"<!--.*?-->|<!DOCTYPE.*?>", "", svg.decode(), flags=re.DOTALL)


def chart_png(chart: Chart) -> bytes:
    """`chart` as a PNG file at 300 dpi."""
    return _render(chart, format="png")


def _render(chart: Chart, **options: Any) -> bytes:
    # A character that no font has, such as an emoji in an id, shows as a placeholder.
    warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from", module="minehazard")
    with (
        _TURN,
        language(chart.language),
        style.context(["default", _STYLE, {"font.family": _families()}]),
    ):
        figure = Figure(figsize=(WIDTH, chart.height), layout="constrained")
        chart.draw(figure)
        _label_logarithms_plainly(figure)
        figure.savefig(data := BytesIO(), dpi=DPI, **options)
    return data.getvalue()


@cache
def _families() -> list[str]:
    """Fonts in the order in which they are searched for each character."""
    manager = font_manager.fontManager
    manager.addfont(fonts.FILE)
    installed = {font.name for font in manager.ttflist if font.weight == 400}
    system = [family for family in fonts.SYSTEM_FAMILIES if family in installed]
    return [fonts.FAMILY, "DejaVu Sans", *system[:1]]


def _label_logarithms_plainly(figure: Figure) -> None:
    """Matplotlib writes a logarithmic axis's labels as mathematics, which is switched off."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), ticker.LogFormatter):
            axis.set_major_formatter(lambda value, _place: f"{value:,g}".replace("e+0", "e"))
        if isinstance(axis.get_minor_formatter(), ticker.LogFormatter):
            axis.set_minor_formatter(ticker.LogFormatter(labelOnlyBase=axis.get_scale() != "log"))
