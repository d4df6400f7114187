"""`check`: what is wrong with a table of graded cases."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minehazard.i18n import _, listing
from minehazard.tables.numbers import parse_numbers
from minehazard.tables.sheet import Source
from minehazard.validation.audit import clusters, other_unit
from minehazard.validation.scores import Scorer
from minehazard.validation.splitters import codes
from minehazard.workflows.cases import Cases, read_cases
from minehazard.workflows.columns import holds_numbers, names_sites
from minehazard.workflows.findings import Finding, Log, names_rows

FEWEST_OF_A_GRADE = 5
_COPIES_OF_A_KIND = 5  # With more on average, like values no longer suggest one case twice.


@dataclass(frozen=True, repr=False)
class Check:
    """The cases as they would be learned from, and the findings, the gravest first."""

    cases: Cases
    findings: tuple[Finding, ...]

    @property
    def table(self) -> pd.DataFrame:
        """One line for each row of the table that a finding is about, or one if it has none."""
        lines = [
            (found.kind, row, found.column, found.text)
            for found in self.findings
            for row in found.rows or [None]
        ]
        return pd.DataFrame(lines, columns=["kind", "row", "column", "finding"]).astype(
            {"row": "Int64"}
        )

    def warn(self) -> None:
        """Tell a Python caller of a reversed scale, and of what was not taken as typed."""
        for found in self.findings:
            if found.kind in ("reversed", "left_out", "gives_away", "impossible", "two_grades"):
                warnings.warn(found.text, stacklevel=3)

    def __repr__(self) -> str:
        return "\n".join(found.text for found in self.findings) or _("Nothing is wrong.")


def check(source: Source, **keywords: Any) -> Check:
    """Check a table of graded cases. It takes the keywords of `train`, but for `method`."""
    return audit(read_cases(source, **keywords))


def audit(cases: Cases) -> Check:
    log = Log(cases.sheet)
    for find in (
        _reversed_scale,
        _copies,
        _few_kinds,
        _mixed_units,
        _rare_grades,
        _likely_groups,
        _other_columns,
    ):
        find(log, cases)
    findings = sorted([*cases.findings, *log.findings], key=lambda found: found.gravity)
    return Check(cases, tuple(findings))


def _reversed_scale(log: Log, cases: Cases) -> None:
    """Numbered grades can run either way. The hazard's indicators show which end is dangerous."""
    directions = np.array(cases.directions)
    danger = (pd.DataFrame(cases.X).rank(pct=True) - 0.5).fillna(0) @ directions
    scorer = Scorer(cases.y, cases.n_grades, dangerous_from=cases.dangerous_from)
    if scorer.auc(danger).high < 0.5:
        text = _(
            "The grades in “{column}” seem to run backwards: the cases taken for dangerous have "
            "the safer measurements. Check that --grades lists them from best to worst.",
            column=cases.roles["target"],
        )
        log.add("reversed", text, column=cases.roles["target"])


def _few_kinds(log: Log, cases: Cases) -> None:
    kinds = int(cases.twins.max()) + 1
    if cases.groups is None and cases.times is None and kinds * _COPIES_OF_A_KIND < len(cases.y):
        text = _(
            "The cases have only {count} different sets of values. Each set is graded by a model "
            "that has never seen it, so the scores and ranges may mislead. To test on unseen "
            "sites or later cases instead, give --group or --time.",
            count=kinds,
        )
        log.add("groups", text)


def _copies(log: Log, cases: Cases) -> None:
    alike = pd.DataFrame(cases.X).groupby(list(range(cases.X.shape[1])), dropna=False).ngroup()
    same = alike.to_numpy() * cases.n_grades + cases.y
    duplicates = [np.sort(cases.positions[at]) for at in clusters(codes(same))]
    if duplicates:
        text = _(
            "Duplicates, with the same values and grade: {sets}. Each copy counts as a case, so "
            "delete any that is one case entered twice.",
            sets=log.sets(duplicates),
        )
        log.add("duplicates", text, np.concatenate(duplicates))
    twins = [np.sort(cases.positions[at]) for at in clusters(cases.twins) if np.ptp(cases.y[at])]
    if twins:
        text = _(
            "Twins, with values within 2% but different grades: {sets}. Either a grade is wrong, "
            "or something that is not in the table decides it.",
            sets=log.sets(twins),
        )
        log.add("twins", text, np.concatenate(twins))


def _mixed_units(log: Log, cases: Cases) -> None:
    for match in cases.binding.matches.values():
        if match.indicator.levels:
            continue
        values = match.read(cases.sheet.frame[match.header], cases.sheet.decimal).low
        if len(odd := np.flatnonzero(other_unit(values))):
            text = _(
                "“{column}” may mix units: it is about {odd} in {rows}, "
                "and about {usual} elsewhere.",
                column=match.header,
                odd=f"{np.median(values[odd]):g}",
                rows=log.rows(odd),
                usual=f"{np.median(np.delete(values, odd)[np.delete(values, odd) > 0]):g}",
            )
            log.add("mixed_units", text, odd, match.header)


def _rare_grades(log: Log, cases: Cases) -> None:
    for place, (grade, count) in enumerate(zip(cases.hazard.grades, cases.counts, strict=True)):
        positions = np.sort(cases.positions[cases.y == place])
        if not count:
            text = _(
                "No case has grade {grade}. A model cannot learn to recognise it, though it may "
                "still occur.",
                grade=grade.title,
            )
        elif count < FEWEST_OF_A_GRADE:
            text = _(
                "Grade {grade} is too rare to learn well: it is only in {rows}.",
                grade=grade.title,
                rows=log.rows(positions),
            )
        else:
            continue
        log.add("rare_grade", text, positions, cases.roles["target"])


def _spare(cases: Cases) -> list[str]:
    """The columns that play no part."""
    used = {*cases.roles.values(), *(match.header for match in cases.binding.matches.values())}
    return [header for header in cases.sheet.frame if header not in used]


def _likely_groups(log: Log, cases: Cases) -> None:
    if cases.groups is not None or cases.times is not None:
        return
    for header in _spare(cases):
        cells = cases.sheet.frame[header]
        if names_sites(cells) and cells.nunique() < 0.8 * cells.count():
            text = _(
                "Cases from one site resemble each other. If “{column}” names sites, and the "
                "model is for new ones, name it with --group, or the scores will be too good.",
                column=header,
            )
            log.add("groups", text, column=header)


def _other_columns(log: Log, cases: Cases) -> None:
    """Numbers that are not learned from today may be tomorrow, so their odd cells are named too."""
    sheet = cases.sheet
    for header in _spare(cases):
        cells = sheet.frame[header]
        if names_rows(header) or header in cases.task.ignore:
            continue
        if holds_numbers(cells, sheet.decimal):
            numbers = parse_numbers(cells, sheet.decimal)
            odd = (numbers.low != numbers.high) & cells.notna().to_numpy()
            if len(positions := np.flatnonzero(odd)):
                examples = cells.iloc[positions].astype("str").str.slice(0, 20).unique()
                text = _(
                    "“{column}”, which is not learned from, holds no plain number "
                    "in {rows}: {cells}.",
                    column=header,
                    rows=log.rows(positions),
                    cells=listing(f"“{text}”" for text in examples),
                )
                log.add("ranges", text, positions, header)
