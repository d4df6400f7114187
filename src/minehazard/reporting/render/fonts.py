"""The bundled font, which shows Chinese on a machine that has no font for it."""

from io import BytesIO
from pathlib import Path

FAMILY = "Minehazard Sans"
FILE = Path(__file__).with_name("assets") / "MinehazardSans.ttf"

# The Chinese faces of Windows, macOS and Linux. They hold rare characters that ours lacks.
SYSTEM_FAMILIES = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "SimSun",
)
_FIRST_EAST_ASIAN = "\u2e80"


def font_for(text: str) -> bytes | None:
    """The bundled font cut down to `text`, for a report to carry. None if there is no Chinese."""
    if max(text, default="") < _FIRST_EAST_ASIAN:
        return None
    from fontTools.subset import Options, Subsetter
    from fontTools.ttLib import TTFont

    subsetter = Subsetter(Options(name_IDs=["*"], notdef_outline=True))
    subsetter.populate(text="".join(set(text)))
    with TTFont(FILE, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(data := BytesIO())
    return data.getvalue()
