"""Which of a table's own columns can be learned from, and as what."""

import re
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from minehazard.errors import InputError
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _
from minehazard.models.model import Feature
from minehazard.tables.levels import category
from minehazard.tables.numbers import parse_numbers
from minehazard.tables.spelling import fold, is_blank
from minehazard.validation.audit import counts_rows
from minehazard.workflows.findings import Log, names_rows

MOST_CATEGORIES = 60
_SAMPLE = 2000

_ID = re.compile(r"(.*[\s_.-])?(id|no\.?|index)|#|unnamed: \d+|.*(编号|序号|孔号)")
_SITE = re.compile(
    r"(site|source|mine|project|reference|borehole|tunnel|group)([\s_]?(id|no|name|code))?|"
    r"(数据)?来源|矿山(名称)?|矿名|矿井|工程(名称)?|项目(名称)?|文献|钻孔|分组"
)
_DATE = r"\s*(\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?[-/.]\d\d?[-/.]\d{4})"


def names_sites(cells: pd.Series) -> bool:
    """Whether a column seems to say which site each case is from."""
    header = fold(cells.name)
    return bool(_SITE.fullmatch(header) or _ID.fullmatch(header)) and cells.nunique() > 1


def holds_numbers(cells: pd.Series, decimal: str | None) -> bool:
    """Whether most of the cells that are filled in are numbers or ranges."""
    sample = _sample(cells)
    numbers = parse_numbers(sample, decimal, _indicator(str(cells.name)).unit)
    return int(np.count_nonzero(~np.isnan(numbers.low))) > sum(map(len, numbers.faults.values()))


def _sample(cells: pd.Series) -> pd.Series:
    filled = cells.dropna()
    return filled.iloc[:: len(filled) // _SAMPLE + 1]


def own_indicators(
    log: Log, headers: Iterable[str], categorical: Collection[str], kept: Collection[str]
) -> list[Indicator]:
    """An indicator for each of `headers` that measures something. The log hears of the rest."""
    found = []
    for header in headers:
        cells = log.sheet.frame[header]
        numeric = header not in categorical and holds_numbers(cells, log.sheet.decimal)
        wanted = header in kept or header in categorical
        if not wanted and (reason := _why_not(cells, numeric, log.sheet.decimal)):
            log.add("id", reason, column=header)
            continue
        categories = () if numeric else _categories(cells)
        if len(categories) > MOST_CATEGORIES:
            raise InputError(
                _(
                    "{file}, column “{column}” has {count} categories. The limit is {most}.",
                    file=log.sheet.name,
                    column=header,
                    count=len(categories),
                    most=MOST_CATEGORIES,
                )
            )
        found.append(_indicator(header, categories))
    return found


def _why_not(cells: pd.Series, numeric: bool, decimal: str | None) -> str:
    header, distinct = str(cells.name), cells.nunique()
    varied = distinct > max(cells.count() / 2, 2)
    by_header = varied and (names_rows(header) or names_sites(cells))
    if by_header or (numeric and counts_rows(parse_numbers(cells, decimal).low)):
        return _(
            "“{column}” looks like an id, and is not learned from. --keep overrides this.",
            column=header,
        )
    if names_sites(cells):
        return _(
            "“{column}” seems to name sites, and is not learned from. --keep overrides this.",
            column=header,
        )
    if numeric:
        return ""
    if _sample(cells).astype("str").str.match(_DATE).mean() > 0.5:
        return _(
            "“{column}” holds dates, and is not learned from. To test on later cases than the "
            "model learned from, name it with --time.",
            column=header,
        )
    if distinct > 10 * MOST_CATEGORIES or len(_categories(cells)) > (
        min(MOST_CATEGORIES, max(cells.count() / 2, 2))
    ):
        return _(
            "“{column}” has too many different texts to learn from, and is left out.", column=header
        )
    return ""


def _categories(cells: pd.Series) -> tuple[str, ...]:
    """Each category in its commonest spelling. Among words, "none" is one and not a blank."""
    spellings: dict[str, str] = {}
    for text in cells.astype("str").value_counts().index:
        if not is_blank(fold(text)) or fold(text) in ("none", "nil", "无"):
            plain = category(text)
            spellings.setdefault(plain, plain if plain.isdigit() else text.strip())
    return tuple(spellings[name] for name in sorted(spellings))


def _indicator(header: str, categories: tuple[str, ...] = ()) -> Indicator:
    """As a saved model will read the column."""
    return Feature(header, 0, 0, 0, categories=categories).as_indicator()
