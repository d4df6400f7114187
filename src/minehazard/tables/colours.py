"""The colours of grades, the same in workbooks, reports, the terminal and the page."""

import numpy as np

# Each stop is darker than the last, so the order survives grey print and colour blindness.
_STOPS = np.array([(222, 240, 247), (250, 200, 84), (240, 124, 56), (153, 13, 38)])


def grade_colours(severity: float) -> tuple[str, str]:
    """The fill and the text colour of a grade, where `severity` runs from 0 (best) to 1 (worst).

    >>> grade_colours(1.0)
    ('#990d26', '#ffffff')
    """
    places = np.linspace(0, 1, len(_STOPS))
    fill = "".join(f"{round(np.interp(severity, places, channel)):02x}" for channel in _STOPS.T)
    return f"#{fill}", "#ffffff" if severity > 0.78 else "#1a1a1a"


def scale_colours(count: int) -> list[tuple[str, str]]:
    """The colours of each of `count` grades, best first."""
    return [grade_colours(place / max(count - 1, 1)) for place in range(count)]
