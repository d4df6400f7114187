"""The validation card: what a model did on cases it had not seen, as plain data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from minehazard.predictors.base import require
from minehazard.validation.estimate import UNKNOWN, Estimate

_LONGEST = 2000  # characters in a text, or items in a list


@dataclass(frozen=True)
class Protocol:
    """How cases were kept from the models that graded them."""

    kind: Literal["groups", "near-duplicates", "time"]
    column: str  # the header of the groups or the times
    folds: int
    repeats: int
    groups: int  # the independent units behind each interval
    tested: int


@dataclass(frozen=True)
class Baseline:
    """A simple rule, scored on the same cases.

    "majority" always gives the commonest grade and "cautious" the cheapest, and `name` is that
    grade. Otherwise it is a criterion's or a formula's untranslated label, or a column's header.
    """

    kind: Literal["majority", "cautious", "criterion", "column"]
    name: str
    cases: int  # those that it could grade
    scores: Mapping[str, Estimate]
    difference: Estimate  # the model's weighted error less this rule's, paired

    @property
    def beaten(self) -> bool:
        return self.difference.sign < 0


@dataclass(frozen=True)
class Bin:
    """Cases given much the same chance of being dangerous, and the share that were."""

    stated: float
    observed: float
    cases: float


@dataclass(frozen=True)
class Card:
    """Scores are named as in `validation.scores`. Grades are indices, 0 the best."""

    method: str
    protocol: Protocol
    counts: tuple[int, ...]  # training cases of each grade
    left_out: int  # rows of the file that were not learned from
    costs: tuple[float, ...]  # behind the weighted error: of a miss across each limit
    dangerous_from: int
    scores: Mapping[str, Estimate]
    confusion: tuple[tuple[float, ...], ...]  # observed by assessed, as a mean over repeats
    calibration: tuple[Bin, ...]
    importance: Mapping[str, Estimate]  # by predictor: the rise in RPS when it is scrambled
    baselines: tuple[Baseline, ...]
    source: str
    fingerprint: str
    seed: int

    def __post_init__(self) -> None:
        k = len(self.counts)
        require(k >= 2 and sum(self.counts) > 0, "card.counts")
        require(len(self.costs) == k - 1 and min(self.costs) > 0, "card.costs")
        require(0 < self.dangerous_from < k, "card.dangerous_from")
        require([len(row) for row in self.confusion] == [k] * k, "card.confusion")

    def score(self, name: str) -> Estimate:
        return self.scores.get(name, UNKNOWN)

    @property
    def unseen(self) -> list[int]:
        """The grades that no training case had."""
        return [grade for grade, count in enumerate(self.counts) if not count]

    @property
    def unbeaten(self) -> list[Baseline]:
        """The rules that the model is not clearly better than, the strongest first."""
        rules = (rule for rule in self.baselines if rule.difference.known and not rule.beaten)
        return sorted(rules, key=lambda rule: -rule.difference.value)

    def to_json(self) -> dict[str, Any]:
        return _plain(self)

    @classmethod
    def from_json(cls, data: object) -> Self:
        """Rebuild a card, or raise ValueError naming the faulty part. Any JSON is safe to pass."""
        return _build(cls, data, "card")


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _build(kind: Any, data: Any, where: str) -> Any:
    """Make the annotated `kind` from JSON. Counts, costs and shares are never negative."""
    origin, arguments = get_origin(kind), get_args(kind)
    require(not isinstance(data, str | list | dict) or len(data) <= _LONGEST, where)
    if kind is Estimate:
        return _estimate(data, where)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        require(isinstance(data, dict) and data.keys() >= hints.keys(), where)
        return kind(**{key: _build(hints[key], data[key], f"{where}.{key}") for key in hints})
    if origin is tuple:
        require(isinstance(data, list), where)
        return tuple(_build(arguments[0], item, where) for item in data)
    if origin is Mapping:
        require(isinstance(data, dict), where)
        return {_build(str, k, where): _build(arguments[1], v, where) for k, v in data.items()}
    if origin is Literal:
        require(data in arguments, where)
    elif kind is str:
        require(isinstance(data, str), where)
    else:
        require(type(data) in (int, kind) and 0 <= data < 2**63, where)
    return data


def _estimate(data: Any, where: str) -> Estimate:
    """JSON has no NaN or infinity: null is an unknown value, or an open end."""
    require(isinstance(data, list) and len(data) == 3, where)
    require(all(x is None or (type(x) in (int, float) and abs(x) < 1e15) for x in data), where)
    value, low, high = data
    if value is None:
        return UNKNOWN
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    require(low <= value <= high, where)
    return Estimate(float(value), float(low), float(high))
