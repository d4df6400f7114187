"""What every writer of tables is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import pandas as pd

from minehazard.hazards.base import Hazard


@dataclass
class Look:
    """How a workbook shows a table. The other formats keep fixed names and codes."""

    hazard: Hazard | None = None  # Whose result columns to translate and colour.
    headings: Mapping[str, str] = field(default_factory=dict)
    about: Sequence[str] = ()  # Costs and assumptions. It may be set until the file is closed.


class Writer(ABC):
    """`prepare` may run in several threads at once. `add` takes its results in order."""

    def __init__(self, file: BinaryIO, look: Look) -> None:
        self.file, self.look, self.started = file, look, False

    def prepare(self, frame: pd.DataFrame) -> Any:
        return frame

    @abstractmethod
    def add(self, prepared: Any) -> None: ...

    def close(self) -> None:  # noqa: B027
        """Finish the file."""

    def discard(self) -> None:  # noqa: B027
        """Let go of a file that will not be finished."""
