"""Compiling kernels with Numba, and running them in threads."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.core import event
from numba.cpython.unsafe.numbers import trailing_zeros

from minehazard.i18n import _

T = TypeVar("T")
R = TypeVar("R")

# Casts for kernels. An unsigned index spares Numba its check for a negative one.
u32: Any = np.uint32
u64: Any = np.uint64
i64: Any = np.int64
lowest_bit: Any = trailing_zeros


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on first use, free of the GIL, and cache it if any folder is writable."""
    try:
        return njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:
        return njit(function, nogil=True, error_model="numpy")


def inner(function: Callable[..., Any]) -> Any:
    """Part of a kernel that allocates nothing, and so need not count references to its arrays."""
    return njit(function, error_model="numpy", forceinline=True, _nrt=False)  # type: ignore[call-overload]


def in_threads(work: Callable[[T], R], pieces: Sequence[T], threads: int) -> Iterator[R]:
    """The result of `work` on each piece, in order."""
    if min(threads, len(pieces)) <= 1:
        yield from map(work, pieces)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(work, pieces)


class _Notice(event.Listener):
    """Numba raises this event only when its cache has nothing."""

    given = False

    def on_start(self, event: Any) -> None:
        if not self.given and event.data["dispatcher"].py_func.__module__.startswith("minehazard."):
            self.given = True
            print(_("Compiling the tree code. This takes some seconds, once."), file=sys.stderr)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Notice())
