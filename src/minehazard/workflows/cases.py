"""A user's table as graded cases. Whatever is left out or read another way is said."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.errors import InputError
from minehazard.hazards.base import UNGRADED, Hazard
from minehazard.hazards.indicator import Indicator, Values
from minehazard.i18n import _, listing, sentences
from minehazard.models.model import Feature
from minehazard.tables import limits
from minehazard.tables.binding import Binding
from minehazard.tables.levels import read_grade_ranges, read_grades
from minehazard.tables.reader import fingerprint, read_sheet
from minehazard.tables.sheet import Sheet, Source
from minehazard.validation.decision import limit_costs
from minehazard.validation.splitters import codes, near_duplicates
from minehazard.workflows import task as tasks
from minehazard.workflows.findings import Finding, Log
from minehazard.workflows.grouping import rank_times, read_groups
from minehazard.workflows.predictor_choice import bind_cases, informs, meant_headers
from minehazard.workflows.task import Task
from minehazard.workflows.values import read_values

FEWEST_CASES = 6
MOST_CASES = 200_000


@dataclass(frozen=True, repr=False)
class Cases:
    """One row a case: in the table's order, or in time order where the task names a time."""

    task: Task
    sheet: Sheet
    fingerprint: str
    binding: Binding  # Its hazard has the user's own columns and grades.
    roles: Mapping[str, str]  # The headers of "target", and of any "group", "time" and "baseline".
    positions: Ints  # Where each case is in `sheet`.
    predictors: tuple[Indicator, ...]
    X: Floats
    y: Ints
    values: Values  # Every indicator, learned from or not.
    groups: Ints | None
    times: Ints | None  # Ranks.
    baseline: Ints | None
    dangerous_from: int
    findings: tuple[Finding, ...]

    @property
    def hazard(self) -> Hazard:
        return self.binding.hazard

    @property
    def n_grades(self) -> int:
        return len(self.hazard.grades)

    @property
    def counts(self) -> Ints:
        return np.bincount(self.y, minlength=self.n_grades)

    @cached_property
    def twins(self) -> Ints:
        """The same number for cases whose predictors are all within 2%."""
        return near_duplicates(self.X)

    @property
    def categorical(self) -> list[int]:
        """The columns of X that hold codes."""
        return [column for column, each in enumerate(self.predictors) if not each.ordered]

    @property
    def directions(self) -> list[int]:
        """For each column of X: 1 if more is worse, -1 if less is, or 0."""
        return [each.danger if each.ordered else 0 for each in self.predictors]

    @property
    def features(self) -> tuple[Feature, ...]:
        """The predictors as a model keeps them."""
        return tuple(
            Feature.of(each.name, values, () if each.label else tuple(x.label for x in each.levels))
            for each, values in zip(self.predictors, self.X.T, strict=True)
        )

    @property
    def costs(self) -> Callable[[Ints], Floats]:
        """The cost of a miss across each limit, from the grades that a model learns from."""
        default, chosen = self.hazard.miss_cost, self.task.miss_cost
        return partial(limit_costs, n_grades=self.n_grades, default=default, chosen=chosen)


def read_cases(source: Source, **keywords: Any) -> Cases:
    """Read graded cases. The keywords are the fields of `Task` and of `InputOptions`.

    With a hazard, its indicators are the predictors. Otherwise any column that measures is.
    """
    task, options = tasks.split_keywords(keywords)
    given = {role: getattr(task, role) for role in ("target", "group", "time", "baseline")}
    named = {role: str(header) for role, header in given.items() if header is not None}
    sheet = read_sheet(source, options, task.base.indicators, named.values(), MOST_CASES)
    limits.enforce(sheet.name, len(sheet), MOST_CASES, _("cases to learn from"))
    roles = {role: sheet.column(header) for role, header in named.items()}
    roles["target"] = tasks.find_target(sheet, task, roles.values())
    if list(roles.values()).count(roles["target"]) > 1:
        raise InputError(
            _("“{column}” holds the grades, and cannot serve twice.", column=roles["target"])
        )
    task = tasks.with_yes_or_no(task, sheet.frame[roles["target"]])
    log = Log(sheet)
    for sentence in sheet.skipped:
        log.add("assumption", sentence)
    binding, candidates = bind_cases(log, task, options, roles)
    grades = _grades(log, task, roles["target"])
    values = read_values(log, binding)
    usable = _usable(log, grades, [values[each.name] for each in candidates])
    positions, times = np.flatnonzero(usable), None
    _require_enough(sheet, grades[positions])
    if "time" in roles:
        times = rank_times(sheet, roles["time"], positions, task.dates)
        positions, times = positions[np.argsort(times, kind="stable")], np.sort(times)
    elif task.base.forecasts and "group" not in roles:  # A record of shifts runs in order.
        times = np.arange(len(positions))
    y, values = grades[positions], {name: column[positions] for name, column in values.items()}
    kept = meant_headers(sheet, binding.hazard, task.keep)
    predictors = [each for each in candidates if informs(log, binding, each, values, y, kept)]
    if not predictors:
        reasons = (found.text for found in log.findings if found.column or found.kind == "unused")
        nothing = _("{file} has no column to learn from.", file=sheet.name)
        raise InputError(sentences([nothing, *list(reasons)[:5]]))
    groups = baseline = None
    if "group" in roles:
        groups = codes(read_groups(log, roles["group"])[positions])
    if "baseline" in roles:
        baseline = _baseline(log, task, roles["baseline"], positions)
    return Cases(
        task=task,
        sheet=sheet,
        fingerprint=fingerprint(source),
        binding=binding,
        roles=roles,
        positions=positions,
        predictors=tuple(predictors),
        X=np.column_stack([values[each.name] for each in predictors]),
        y=y,
        values=values,
        groups=groups,
        times=times,
        baseline=baseline,
        dangerous_from=tasks.first_dangerous(task),
        findings=tuple(log.findings),
    )


def _grades(log: Log, task: Task, column: str) -> Ints:
    typed, named = tasks.scales(task)
    if typed != named:
        pairs = listing(
            f"{a.code} = {b.title}" for a, b in zip(typed, named, strict=True) if a != b
        )
        log.add("assumption", _("The grades are read as: {pairs}.", pairs=pairs))
    elif named != task.base.grades and task.base.criteria:
        text = _(
            "These are not the {count} grades of {hazard}, so the model is not compared with its "
            "criteria. To compare it with a rule, put that rule's grades in a column and name it "
            "with --baseline.",
            count=len(task.base.grades),
            hazard=_(task.base.label),
        )
        log.add("assumption", text)
    better, worse = read_grade_ranges(_aligned(log.sheet, column), column, typed)
    if len(doubtful := np.flatnonzero(better < worse)):
        text = _(
            "“{column}” holds two grades in {rows}. The worse is taken.",
            column=column,
            rows=log.rows(doubtful),
        )
        log.add("two_grades", text, doubtful, column)
    return worse


def _baseline(log: Log, task: Task, column: str, positions: Ints) -> Ints:
    """The present rule's grades, spelled as the observed ones are or as the hazard's."""
    typed, named = tasks.scales(task)
    sheet = _aligned(log.sheet, column)
    try:
        grades = read_grades(sheet, column, typed)[positions]
    except InputError:
        grades = read_grades(sheet, column, named)[positions]
    if np.count_nonzero(grades != UNGRADED) < FEWEST_CASES:
        text = _("{file}: “{column}” grades under {least} cases, too few to compare a model with.")
        raise InputError(text.format(file=log.sheet.name, column=column, least=FEWEST_CASES))
    return grades


def _aligned(sheet: Sheet, column: str) -> Sheet:
    """One column of grades. A row whose cells have slipped has none to read."""
    cells = sheet.frame[[column]].astype("str")
    cells.iloc[list(sheet.faults)] = None
    return replace(sheet, frame=cells)


def _usable(log: Log, grades: Ints, columns: list[Floats]) -> Mask:
    """Which rows are cases."""
    faulty = np.isin(np.arange(len(grades)), list(log.sheet.faults))
    ungraded = (grades == UNGRADED) & ~faulty
    empty = np.isnan(columns).all(axis=0) & (grades != UNGRADED) if columns else faulty & False
    for rows, template in [
        (faulty, _("Left out, because the cells do not line up with the header: {rows}.")),
        (ungraded, _("Left out, because the grade is blank: {rows}.")),
        (empty, _("Left out, because nothing is measured: {rows}.")),
    ]:
        if len(positions := np.flatnonzero(rows)):
            log.add("left_out", template.format(rows=log.rows(positions)), positions)
    return ~(faulty | ungraded | empty)


def _require_enough(sheet: Sheet, y: Ints) -> None:
    if len(y) < FEWEST_CASES:
        raise InputError(
            _(
                "{file} has {count} graded cases. Learning needs at least {least}.",
                file=sheet.name,
                count=len(y),
                least=FEWEST_CASES,
            )
        )
    if y.min() == y.max():
        raise InputError(
            _("Every case in {file} has the same grade. Learning needs two.", file=sheet.name)
        )
