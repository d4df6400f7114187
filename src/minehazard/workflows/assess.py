"""Grade every row of a table, in memory or from file to file."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

import pandas as pd
from threadpoolctl import threadpool_limits

from minehazard.files import StrPath, check_output
from minehazard.progress import Progress
from minehazard.tables.output import Look
from minehazard.tables.reader import fingerprint, read_sheets
from minehazard.tables.results import attach, number_types, with_numbers
from minehazard.tables.sheet import InputOptions, Sheet, Source
from minehazard.tables.writer import TABLE_SUFFIXES, open_table
from minehazard.workflows.grading.plan import Plan, Subject, resolve
from minehazard.workflows.grading.rows import Graded, grade_rows
from minehazard.workflows.summary import Summary

T = TypeVar("T")

_FEW = 100
_THREADS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True)
class Assessment:
    table: pd.DataFrame
    summary: Summary


def assess(
    subject: Subject,
    source: Source,
    *,
    miss_cost: float | None = None,
    reasons: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Grade every row of `source`, a file or a DataFrame, and return it with the results added.

    `subject` is a hazard's name, a model or a .mhz file. `options` are `sheet`, `encoding`,
    `columns`, `units` and `settings`. The costs and assumptions are in `attrs["assumptions"]`.
    """
    return assessment(subject, source, miss_cost=miss_cost, reasons=reasons, **options).table


def assessment(
    subject: Subject,
    source: Source,
    *,
    miss_cost: float | None = None,
    reasons: bool = True,
    **options: Any,
) -> Assessment:
    """As `assess`, with the summary that reports are made from."""
    job = _Job(subject, source, miss_cost, reasons, InputOptions(**options), hold=True)
    results = pd.concat(job.run(lambda part: part.results), ignore_index=True)
    if isinstance(source, pd.DataFrame) and source.columns.nlevels == 1:
        inputs = source
    else:
        frames = (sheet.frame for sheet in job.sheets())
        inputs = with_numbers(pd.concat(frames, ignore_index=True), job.number_types())
    table = attach(inputs, results)
    table.attrs["assumptions"] = job.summary.assumptions
    return Assessment(table, job.summary)


def assess_file(
    subject: Subject,
    source: Source,
    out: StrPath | None = None,
    *,
    miss_cost: float | None = None,
    reasons: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Summary:
    """As `assess`, but write the table to `out`. CSV and Parquet of any size need little memory."""
    path = None if out is None else check_output(out, TABLE_SUFFIXES, source, subject)
    job = _Job(subject, source, miss_cost, reasons, InputOptions(**options), hold=False)
    if path is None:
        deque(job.run(lambda part: None, progress), maxlen=0)
        return job.summary
    if path.suffix.lower() == ".xlsx":
        from minehazard.tables.excel import check_rows

        rows = 0
        for sheet in job.sheets():
            check_rows(sheet.name, rows := rows + len(sheet))
    types = {} if path.suffix.lower() == ".csv" else job.number_types()
    look = Look(job.plan.hazard)
    with open_table(path, look) as writer:

        def prepare(part: Graded) -> Any:
            return writer.prepare(attach(with_numbers(part.sheet.frame, types), part.results))

        for prepared in job.run(prepare, progress):
            writer.add(prepared)
        look.about = job.summary.about
    return job.summary


class _Job:
    def __init__(
        self,
        subject: Subject,
        source: Source,
        miss_cost: float | None,
        reasons: bool,
        options: InputOptions,
        hold: bool,
    ) -> None:
        hazard, model = resolve(subject, miss_cost)
        self._read = lambda: read_sheets(source, options, hazard.indicators)
        sheets = self._read()
        first = next(sheets)
        self.plan = Plan.make(hazard, model, first, options, reasons)
        self.summary = Summary(self.plan, first, lambda: fingerprint(source))
        self._long = len(first) > _FEW
        self._held = [first, *sheets] if hold or first.in_memory else None

    def sheets(self) -> Iterable[Sheet]:
        return self._held or self._read()

    def number_types(self) -> dict[str, Any]:
        matches = chain(self.plan.binding.matches.values(), self.plan.places.matches.values())
        return number_types(self.sheets(), {match.header for match in matches})

    def run(self, finish: Callable[[Graded], T], progress: Progress | None = None) -> Iterator[T]:
        """Grade and `finish` a few runs of rows at a time, and yield them in order."""

        def work(sheet: Sheet) -> tuple[Graded, T]:
            part = grade_rows(self.plan, sheet)
            return part, finish(part)

        def collect() -> T:
            part, finished = pending.popleft().result()
            self.summary.add(part)
            if progress:
                progress(round(1000 * part.sheet.share_read), 1000)
            return finished

        pending: deque[Future[tuple[Graded, T]]] = deque()
        # BLAS threads under ours only spin. Finding its libraries is not worth it for a few rows.
        quiet = threadpool_limits(1, "blas") if self._long else nullcontext()
        with quiet, ThreadPoolExecutor(_THREADS) as pool:
            for sheet in self.sheets():
                pending.append(pool.submit(copy_context().run, work, sheet))
                if len(pending) > _THREADS:
                    yield collect()
            while pending:
                yield collect()
