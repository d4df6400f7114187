"""Spreading jobs over cores, or over whatever `joblib.parallel_config` names."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from threadpoolctl import threadpool_limits

from minehazard.progress import Progress

T = TypeVar("T")


def spread(jobs: Sequence[Callable[[], T]], progress: Progress | None = None) -> list[T]:
    """Run `jobs`, by default in a thread for each core, and give their results in order."""
    if progress:
        progress(0, len(jobs))
    n_jobs = get_active_backend()[1] or -1
    pool = Parallel(n_jobs, prefer="threads", return_as="generator", pre_dispatch="n_jobs")
    results = []
    # The jobs fill the cores. BLAS threads on top slow them fivefold, and change the last digits.
    with threadpool_limits(1, "blas"):
        finished = pool(delayed(job)() for job in jobs)
        for result in finished:
            results.append(result)
            try:
                if progress:
                    progress(len(results), len(jobs))
            except BaseException as cancellation:
                finished.throw(cancellation)  # joblib drops the waiting jobs, and raises it again
    return results
