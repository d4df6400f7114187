"""What a document is made of. All text is plain, already translated, and escaped by renderers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from minehazard.i18n import current_language

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Graded:
    """A table cell in a grade's colour. `severity` runs from 0 (best) to 1 (worst)."""

    text: str
    severity: float

    def __str__(self) -> str:
        return self.text


Cell = str | Graded


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "lead", "warning", "small"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Facts:
    """Labelled values, one a line."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Grid:
    """A table of formatted cells."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""


@dataclass(frozen=True)
class Chart:
    """A figure, drawn only if a renderer shows it. `name` is its file name when exported."""

    name: str
    caption: str
    draw: Callable[["Figure"], None]
    height: float = 3.2  # inches, at the width of a page
    language: str = field(default_factory=current_language)


Block = Paragraph | Bullets | Facts | Grid | Chart


@dataclass(frozen=True)
class Section:
    """The terminal leaves out charts, and sections that are `report_only`."""

    heading: str
    blocks: Sequence[Block]
    report_only: bool = False
    terminal_only: bool = False  # For a digest of what the report gives in full.


@dataclass(frozen=True)
class Document:
    """Conclusion first, then how far to trust it, then inputs, method and sources."""

    title: str
    sections: Sequence[Section]
    subtitle: str = ""
    language: str = field(default_factory=current_language)

    @property
    def charts(self) -> list[Chart]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Chart)]
