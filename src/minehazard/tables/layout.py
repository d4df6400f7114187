"""Finding a table's header under its titles, on one row or on several."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from minehazard.tables.headers import split_unit
from minehazard.tables.spelling import fold
from minehazard.tables.units import find_unit

Grid = Sequence[Sequence[object]]
Knows = Callable[[str], bool]

SEARCHED_ROWS = 100

_NUMERIC = r"[\s<>≤≥~+-]*[.,]?\d[\d\s.,:/~±eE%×*^+-]*"
RULE = r"[\s|]*([-=_*~`]{3,}[\s|]*)+(csv|tsv)?"


@dataclass(frozen=True)
class Header:
    names: list[str]  # One for each column of the grid; empty where it has none.
    tiers: dict[str, tuple[str, str]]
    first: int  # The rows of the grid that it takes up.
    last: int
    known: int
    titles: tuple[str, ...]  # The text of the rows above it.


def cell_text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def is_number(text: str) -> bool:
    return bool(re.fullmatch(_NUMERIC, fold(text[:60])))


def _is_unit(text: str) -> bool:
    return bool(find_unit(fold(text).strip("()[]")) or find_unit(fold(text).strip("/")))


def find_header(grid: Grid, knows: Knows) -> Header | None:
    """The header is the first full row of words with known names. Failing that, the best there is.

    It must be the first and not the best, or a second table would turn the first into titles.
    """
    width = max(map(len, grid[:SEARCHED_ROWS]), default=0)
    rows = [[*map(cell_text, row), *[""] * (width - len(row))] for row in grid[:SEARCHED_ROWS]]
    words = [
        [cell for cell in row if cell and not is_number(cell) and not re.fullmatch(RULE, cell)]
        for row in rows
    ]
    if not any(words):
        return None
    known = [sum(map(knows, set(cells))) for cells in words]
    filled = [sum(map(bool, row)) for row in rows]
    usual = max(Counter(filter(None, filled)).most_common(), key=lambda pair: pair[::-1])[0]
    wordy = [len(cells) > max(usual, count) / 2 for cells, count in zip(words, filled, strict=True)]
    merits = [
        (2 * min(n, 2) if full else min(max(n - 1, 0), 3), full)
        for n, full in zip(known, wordy, strict=True)
    ]
    main = merits.index(max(merits))
    if not known[main] and not wordy[main]:
        main = next(at for at, cells in enumerate(words) if cells)

    def only_words(at: int) -> bool:
        return 0 <= at < len(rows) and 0 < filled[at] == len(words[at]) + rows[at].count("1")

    def is_units(at: int) -> bool:
        """Under the known names, that is. Under the others people write anything."""
        if not only_words(at):
            return False
        under_known = [cell for cell, name in zip(rows[at], rows[main], strict=True) if knows(name)]
        return _mostly(_is_unit, under_known) or _mostly(_is_unit, rows[at])

    first = last = main
    if only_words(main + 1) and (
        is_units(main + 2) or _is_lower_tier(rows[main], rows[main + 1], knows)
    ):
        last += 1
    elif only_words(main - 1) and _is_upper_tier(rows[main - 1], rows[main]):
        first -= 1
    top, own = rows[first] if first < last else [""] * width, rows[last]
    if is_units(last + 1):
        last += 1
        top, own = _join_units(top, own, rows[last])
    names, tiers = _name_columns(top, own)
    titles = (" ".join(filter(None, row)) for row in rows[:first])
    return Header(
        names, tiers, first, last, max(known[first : last + 1]), tuple(filter(None, titles))
    )


def _mostly(test: Callable[[str], bool], row: list[str]) -> bool:
    """Whether `test` holds for half of a row's cells, not counting dashes."""
    cells = [cell for cell in row if cell.strip("-–—/1")]
    return bool(cells) and 2 * sum(map(test, cells)) >= len(cells)


def _is_lower_tier(upper: list[str], lower: list[str], knows: Knows) -> bool:
    if _mostly(_is_unit, lower):
        return False
    start = next(at for at, cell in enumerate(upper) if cell)
    under_merged = any(
        cell and not above for above, cell in zip(upper[start:], lower[start:], strict=True)
    )
    return (under_merged and not lower[start]) or (lower != upper and _mostly(knows, lower))


def _is_upper_tier(upper: list[str], lower: list[str]) -> bool:
    """A title has one cell, at the left. A line such as "Mine: X" is no tier either."""
    pairs = list(zip(upper, lower, strict=True))
    start = next(at for at, pair in enumerate(pairs) if any(pair))
    fills_gaps = any(above and not below for above, below in pairs)
    groups = any(upper[start + 1 :]) and not any(re.search("[:：]", cell) for cell in upper)
    return groups or (fills_gaps and sum(map(bool, upper)) > 1)


def _join_units(top: list[str], own: list[str], units: list[str]) -> tuple[list[str], list[str]]:
    def attach(name: str, unit: str) -> str:
        unit = unit.strip("()[]（）")
        return f"{name} ({unit.lstrip('/')})" if name and unit.strip("-–—/1") else name

    top = [
        name if below else attach(name, unit)
        for name, below, unit in zip(top, own, units, strict=True)
    ]
    return top, list(map(attach, own, units))


def _name_columns(top: list[str], own: list[str]) -> tuple[list[str], dict[str, tuple[str, str]]]:
    """A column keeps its own name, unless only the name above it tells it apart or has its unit."""
    counts, names, tiers, group = Counter(own), [], {}, ""
    for above, name in zip(top, own, strict=True):
        group = (above or group) if name and name != above else ""
        needs_group = group and (counts[name] > 1 or any(split_unit(group)))
        names.append(f"{group} {name}" if needs_group else name or above)
        if group:
            tiers[names[-1]] = (group, name)
    return names, tiers


def distinct_names(names: Sequence[object]) -> list[str]:
    """`names` as strings, none empty and no two alike."""
    result: dict[str, None] = {}
    for place, name in enumerate(map(str, names), 1):
        candidate = name = name or f"column_{place}"
        while candidate in result:
            candidate = f"{name} ({place})"
            place += 1
        result[candidate] = None
    return list(result)
