"""Which way the shifts of one date run, as their numbers or names show."""

import re

import numpy as np
import pandas as pd

from minehazard.arrays import Floats
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import as_text, key

_HEADER = re.compile("shift(no|number|name)?|班次?|班别|班次(号|序号|名称)")
_NUMBERS = "1|i|一", "2|ii|二", "3|iii|三", "4|iv|四"
_NAMES = (
    "morning|early|day|早|白|八点|8点",
    "afternoon|late|evening|swing|中|四点|4点|16点",
    "night|夜|晚|零点|0点",
)


def direction_within_dates(sheet: Sheet, dates: Floats) -> int:
    """1 if each date's shifts run oldest first, -1 if newest first, and 0 if that is not shown."""
    same = np.diff(dates) == 0
    signs: set[float] = set()
    for header in sheet.frame:
        if not _HEADER.fullmatch(key(header)):
            continue
        numbers, names = (_places(sheet.frame[header], each) for each in (_NUMBERS, _NAMES))
        if not (numbers > 1).any():
            signs.update(np.sign(np.diff(numbers))[same])
        # A date may begin with any shift, so only three in a row show which way the round goes.
        for places in numbers, names:
            first, second, third = places[:-2], places[1:-1], places[2:]
            turns = np.sign((second - first) * (third - second) * (third - first))
            signs.update(turns[same[:-1] & same[1:]])
    signs &= {-1, 1}
    return int(signs.pop()) if len(signs) == 1 else 0


def _places(cells: pd.Series, spellings: tuple[str, ...]) -> Floats:
    """Each cell's place in `spellings`, or NaN."""
    places = {word: at for at, words in enumerate(spellings) for word in words.split("|")}
    codes, distinct = pd.factorize(as_text(cells))
    words = (re.sub("shift|[第班]", "", key(text.removesuffix(".0"))) for text in distinct)
    return np.array([*(places.get(word, np.nan) for word in words), np.nan])[codes]
