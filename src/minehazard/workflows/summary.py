"""What an assessment came to, in a size that does not grow with the table."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from minehazard import __version__
from minehazard.arrays import Floats, Ints
from minehazard.hazards.base import UNGRADED
from minehazard.i18n import _, listing
from minehazard.models.model import Variant, built_in
from minehazard.tables.results import STATUSES
from minehazard.tables.sheet import Sheet
from minehazard.workflows.grading.assessors import ByModel
from minehazard.workflows.grading.plan import Plan
from minehazard.workflows.grading.rows import Graded

SAMPLE, WORST, FAULTY, SKIPPED = 5000, 200, 100, 20


class Summary:
    """Totals over every row, and the rows worth showing.

    `rows` holds a table of up to 5,000 rows whole. Of a longer one it holds the worst, the first
    that were not graded, and an even sample. Beside the result columns it has those of
    `Places.describe`, `grade` (the assessed grade's place, or UNGRADED) and `risk`. `values` holds
    the same rows' indicators, as graded. Both are indexed by position in the table.

    `counts`, `metres` and `area` have one entry a grade, and a last for rows not graded.
    """

    def __init__(self, plan: Plan, first: Sheet, fingerprint: Callable[[], str]) -> None:
        self.plan, self.hazard, self.model = plan, plan.hazard, plan.model
        self.source, self._fingerprint = first.name, fingerprint
        self.headers = list(first.frame)
        self.skipped: list[str] = []
        self.total = 0
        self.counts = np.zeros(len(self.hazard.grades) + 1, int)
        self.statuses = dict.fromkeys(STATUSES, 0)
        self.rows, self.values = pd.DataFrame(), pd.DataFrame()
        self._metres, self._area = np.zeros((2, len(self.counts)))
        self._assumptions: Counter[str] = Counter()
        self._assessors: Counter[int] = Counter()

    def add(self, part: Graded) -> None:
        places, positions = self.plan.places, np.arange(len(part.sheet)) + self.total
        self.total += len(positions)
        self.skipped = [*self.skipped, *part.sheet.skipped][:SKIPPED]
        self.counts += self._by_grade(part.assessed, None).astype(int)
        for place, status in enumerate(STATUSES):
            self.statuses[status] += int((part.status == place).sum())
        self._assumptions += part.assumptions
        self._assessors += part.assessors
        if places.axis and places.has_stretches:
            start, end = places.extents(part.sheet)
            self._metres += self._by_grade(part.assessed, end - start)
        if self.hazard.area in part.values:
            self._area += self._by_grade(part.assessed, part.values[self.hazard.area])

        kept = self._worth_keeping(positions, part.assessed, part.risk)
        sheet = replace(part.sheet, frame=part.sheet.frame.iloc[kept], rows=part.sheet.rows[kept])
        placed = places.describe(sheet).assign(grade=part.assessed[kept], risk=part.risk[kept])
        rows = pd.concat([placed, part.results.iloc[kept].reset_index(drop=True)], axis=1)
        values = pd.DataFrame({name: column[kept] for name, column in part.values.items()})
        rows.index = values.index = pd.Index(positions[kept])
        if len(self.rows):
            rows, values = pd.concat([self.rows, rows]), pd.concat([self.values, values])
            kept = self._worth_keeping(
                rows.index.to_numpy(), rows["grade"].to_numpy(), rows["risk"].to_numpy()
            )
            rows, values = rows.iloc[kept], values.iloc[kept]
        self.rows, self.values = rows, values

    def _by_grade(self, grades: Ints, amounts: Floats | None) -> Floats:
        weights = None if amounts is None else np.nan_to_num(amounts)
        return np.bincount(grades % len(self.counts), weights, len(self.counts)).astype(float)

    def _worth_keeping(self, positions: Ints, grades: Ints, risk: Floats) -> Ints:
        stride = 1 << ((self.total - 1) // SAMPLE).bit_length()
        keep = positions % stride == 0
        keep[np.flatnonzero(grades == UNGRADED)[:FAULTY]] = True
        if len(keep) > WORST:
            keep[np.argpartition(-(grades * 1e6 + np.nan_to_num(risk)), WORST)[:WORST]] = True
        return np.flatnonzero(keep | (len(keep) <= WORST))

    @cached_property
    def fingerprint(self) -> str:
        """The input's SHA-256."""
        return self._fingerprint()

    @property
    def complete(self) -> bool:
        """Whether `rows` holds every row."""
        return len(self.rows) == self.total

    @property
    def not_graded(self) -> int:
        return self.statuses["not_graded"]

    @property
    def is_built_in(self) -> bool:
        own = built_in(self.hazard.name) if self.model else None
        return bool(own and self.model and self.model.card is own.card)

    @property
    def variants(self) -> list[tuple[Variant, int]]:
        """The model's variants that graded rows, and how many each graded."""
        used = (
            (self.plan.assessors[place], rows) for place, rows in sorted(self._assessors.items())
        )
        return [(each.variant, rows) for each, rows in used if isinstance(each, ByModel)]

    @property
    def metres(self) -> Floats | None:
        """Metres of each grade. Single chainages each stand for the ground nearest to them."""
        if self._metres.any():
            return self._metres
        if not self._has_stations:
            return None
        stations = self.rows.dropna(subset="start").groupby("start")["grade"]
        worst = stations.max().where(stations.min() != UNGRADED, UNGRADED)
        at = worst.index.to_numpy()
        edges = np.concatenate([at[:1], (at[1:] + at[:-1]) / 2, at[-1:]])
        return self._by_grade(worst.to_numpy(), np.diff(edges))

    @property
    def _has_stations(self) -> bool:
        along = self.plan.places.axis == "chainage" and self.complete and not self._metres.any()
        return along and self.rows["start"].nunique() > 1

    @property
    def area(self) -> Floats | None:
        return self._area if self._area.any() else None

    @property
    def columns(self) -> list[tuple[str, str]]:
        """Each header that was used, or each --set, and what it was taken for."""
        binding, taken = self.plan.binding, []
        for match in binding.matches.values():
            title = match.indicator.title
            if match.scale != 1:
                title = _(
                    "{indicator}, converted from {unit}", indicator=title, unit=match.unit_name
                )
            taken.append((match.header, title))
        for name, span in binding.constants.items():
            indicator = self.hazard.by_name[name]
            value = " ~ ".join(map(indicator.show, dict.fromkeys(span)))
            taken.append((f"--set {name}", f"{indicator.title} = {value}"))
        return taken

    @property
    def unused(self) -> list[str]:
        """The headers that played no part in grading or placing."""
        matches = [*self.plan.binding.matches.values(), *self.plan.places.matches.values()]
        used = {self.plan.places.id_column, *(match.header for match in matches)}
        return [header for header in self.headers if header not in used]

    @property
    def assumptions(self) -> list[str]:
        """The costs and assumptions behind the grades, as sentences."""
        said = [_(self.hazard.scope), *self._costs()]
        if not self.model and self.hazard.formula:
            said += map(_, self.hazard.formula.caveats)
        for sentence, rows in self._assumptions.items():
            share = _(
                "{text} (Rows: {rows} of {total}.)", text=_(sentence), rows=rows, total=self.total
            )
            said.append(_(sentence) if rows == self.total else share)
        if overruled := self.plan.binding.overruled:
            said.append(_("--set replaces every cell of: {headers}.", headers=listing(overruled)))
        if settings := self.plan.binding.settings:
            said.append(_("Your settings: {settings}.", settings=listing(settings)))
        if self._metres.any():
            said.append(_("The totals add up the rows' lengths, even where rows overlap."))
        if self._has_stations:
            said.append(_("In the totals, each chainage stands for the ground nearest to it."))
        return [*filter(None, said), *self.skipped]

    @property
    def about(self) -> list[str]:
        """What a table of results must not travel without."""
        bases = [self.plan.assessors[place].basis for place in sorted(self._assessors)]
        taken = [f"{header} → {meaning}" for header, meaning in self.columns]
        return [
            f"{self.hazard.title}: {self.source} (minehazard {__version__})",
            *bases,
            *self.assumptions,
            *taken,
        ]

    def _costs(self) -> list[str]:
        if not self.model:
            return []
        variant = self.model.variants[0]
        said = [
            _(
                "The assessed grade is the one to plan for: a step too high costs 1, and a step "
                "too low costs {costs}.",
                costs=self.hazard.costs_in_words(variant.costs),
            )
        ]
        if unseen := [self.hazard.grades[grade].short for grade in variant.card.unseen]:
            said.append(
                _(
                    "The cases never show {grades}. The model cannot recognise it, which does not "
                    "make it impossible.",
                    grades=listing(unseen),
                )
            )
        return said
