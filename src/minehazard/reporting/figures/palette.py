"""The colours of charts. They differ in lightness, so grey print and colour blindness keep them."""

from minehazard.tables.colours import grade_colours, scale_colours

INK = "#1a1a1a"
GREY = "#6b7280"
FAINT = "#e3e6ea"
BLUE = "#1f5a8c"
ORANGE = "#e69f00"
RED = grade_colours(1.0)[0]
SERIES = (BLUE, ORANGE, INK, "#8cc5ea", GREY)
MARKERS = ("o", "s", "^", "D", "v")


def grade_fills(count: int) -> list[str]:
    """The colours of `count` grades, from best to worst."""
    return [fill for fill, _ink in scale_colours(count)]
