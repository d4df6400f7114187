"""Which indicator a header names, and in what unit."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from minehazard.hazards.indicator import Indicator
from minehazard.i18n import translations
from minehazard.tables.spelling import fold, key
from minehazard.tables.units import factor, find_unit

# Words that people put around a name without changing its meaning.
_FILLERS = (
    "rock|intact|ofrock|measured|average|mean|avg|seam|coal|goaf|score|class|index|condition|"
    "present|saturated|sat|dry|岩石|围岩|实测|平均|平均值|煤层|采空区|评分|取值|等级|值|指数|情况|"
    "条件|是否|存在|有无|饱和|干燥|天然"
)
# The worse end of a measurement may stand for it. The better end may not.
_WORSE_END = {1: "|max|maximum|最大|最高", -1: "|min|minimum|最小|最低", 0: ""}
_SYMBOL = re.compile(  # A full name, and then any one letter that the author uses for it.
    r"([a-z]{4}[ ,]+|[\u4e00-\u9fff]{2} ?)[a-zα-ω]\d?(?![a-z])"
)
_CHOICES = re.compile(r"\d.+\d|/|分|级|score|class")  # What may follow a score's name in brackets.
_BRACKETS = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_EDGES = " _,/:()[]【】"
_LONGEST_HEADER, _LONGEST_UNIT, _MOST_WORDS = 120, 16, 4


@dataclass(frozen=True)
class Reading:
    """One way to read a header. `unit` is as typed, and empty if the header states none."""

    indicator: Indicator
    unit: str = ""

    @property
    def scale(self) -> float | None:
        """What turns the column into the indicator's unit. None if nothing does."""
        unit = find_unit(self.unit)
        if not self.unit or self.indicator.or_number or (unit and unit.kind == "none"):
            return 1.0
        if self.indicator.levels:
            return 1.0 if _CHOICES.search(self.unit) else None
        return factor(self.unit, self.indicator.unit)


def split_unit(header: str) -> Iterator[tuple[str, str]]:
    """Each way to read `header` as a name and a known unit, the longest unit first.

    >>> next(split_unit("水压/kPa")), next(split_unit("UCS (psi)"))
    (('水压', 'kpa'), ('ucs', 'psi'))
    """
    text = fold(header)
    for cut in range(max(1, len(text) - _LONGEST_UNIT), len(text)):
        name, tail = text[:cut], text[cut:].strip(_EDGES)
        if (unit := find_unit(tail)) and unit.kind != "none":
            yield name.removesuffix(" in"), tail


def stated_unit(header: str) -> tuple[str, str]:
    """The name and unit of a header that sets its unit apart, as in "H (m)" or "H/m"."""
    found = re.fullmatch(r"(.+?)\s*(?:[(\[](.{1,16})[)\]]|/(.{1,16}))", fold(header))
    unit = find_unit(found[2] or found[3]) if found else None
    return (found[1], unit.name) if found and unit and unit.kind != "none" else (header, "")


def title_units(titles: Iterable[str]) -> list[str]:
    """The units stated above a table, where there is only one of their kind.

    >>> title_units(["Floor data (all lengths in ft)", "单位：kPa、%"])
    ['%', 'ft', 'kPa']
    """
    lead = r"(?:单位|\bunits?\b|\bin\b)[\s:为]*([^)]{1,40})"
    stated = (text for title in titles for text in re.findall(lead, fold(title)))
    units = {find_unit(word) for text in stated for word in re.split(r"[\s,;、。.]+", text)}
    kinds = Counter(unit.kind for unit in units if unit)
    return sorted(u.name for u in units if u and u.kind != "none" and kinds[u.kind] == 1)


class Matcher:
    """Knows the headers of some indicators."""

    def __init__(self, indicators: Iterable[Indicator]) -> None:
        self._names = [(indicator, _names(indicator)) for indicator in indicators]
        self.read = lru_cache(maxsize=None)(self._read)

    def _read(self, header: str) -> Reading | None:
        """The best reading of `header`: one whose unit fits, or else one whose name is clear."""
        own = [each for each, _names in self._names if not each.label]
        for form in (str, fold):
            if same := [each for each in own if form(each.name) == form(header)]:
                return Reading(same[0])
        if len(header) > _LONGEST_HEADER:
            return None
        doubtful = None
        for name, unit in _attempts(header):
            # "maxenergy" is a name of its own before it is the worse end of "energy".
            for indicator, names in sorted(self._names, key=lambda each: name not in each[1]):
                if _spells(name, names, _FILLERS + _WORSE_END[indicator.danger]):
                    reading = Reading(indicator, unit)
                    if reading.scale is not None:
                        return reading
                    # H in metres is not the H that means pressure.
                    if len(name) > 1 and (
                        unit in _BRACKETS.findall(fold(header)) or find_unit(unit)
                    ):
                        doubtful = doubtful or reading
        return doubtful


def _names(indicator: Indicator) -> frozenset[str]:
    spellings = [indicator.name, indicator.symbol, *translations(indicator.label)]
    return frozenset(map(key, [*spellings, *indicator.headers.split("|")])) - {""}


def _attempts(header: str) -> Iterator[tuple[str, str]]:
    """Keys of what might be the name in `header`, each with what would then be its unit."""
    header = re.sub(rf"[(\[【]({_FILLERS})\.?[)\]】]", "", fold(header))
    splits = list(split_unit(header))
    apart = [(key(name), unit) for name, unit in splits if not (name[-1] + unit[0]).isalpha()]
    whole = [(key(header), "")] if all(key(unit) for _name, unit in apart) else []  # % and ° count.
    exact = [*apart, *whole, *((key(name), unit) for name, unit in splits if len(name) > 1)]
    yield from exact
    if _SYMBOL.search(header):
        for name, unit in [*apart, *whole]:
            yield re.sub(r"[a-zα-ω]\d?$", "", name), unit
    if remarks := _BRACKETS.findall(header):
        yield key(_BRACKETS.sub("", header)), remarks[-1]


def _spells(text: str, names: frozenset[str], fillers: str, used: tuple[str, ...] = ()) -> bool:
    """Whether `text` is a few different `names` of one thing, and perhaps `fillers`."""
    if not text:
        return not names.isdisjoint(used)
    if len(used) == _MOST_WORDS:
        return False
    starts = (text[:cut] for cut in range(len(text), 0, -1))
    return any(
        _spells(text[len(word) :], names, fillers, (*used, word))
        for word in starts
        if (word in names or f"|{word}|" in f"|{fillers}|")
        and word not in used
        and not (len(word) == 1 and word in names and any(len(w) == 1 for w in used))
    )
