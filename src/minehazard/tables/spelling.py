"""Reducing what people type to what they mean."""

import re
import unicodedata

import pandas as pd

_BLANK = re.compile(r"|[-–—―/\\?.]+|n/?a|n\.a\.|nan|null|none|nil|unknown|无|未测|缺失?|未知|不详")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u2060"))
RAISED = "[⁺⁻]?[⁰¹²³⁴-⁹]+"
_POWER_OF_TEN = re.compile(f"(?<=10)(?={RAISED})")
_GREEK = {"sigma": "σ", "theta": "θ"}


def fold(text: object) -> str:
    """`text` in lower case, with full-width forms made plain and spaces tidied.

    >>> fold(" ＭＰａ "), fold("Ⅱ级"), fold("10⁴ m²")
    ('mpa', 'ii级', '10^4 m2')
    """
    plain = str(text)
    if not plain.isascii():
        plain = unicodedata.normalize("NFKC", _POWER_OF_TEN.sub("^", plain)).translate(_INVISIBLE)
    return " ".join(plain.casefold().split())


def key(header: object) -> str:
    """Only the letters and digits of a header, and any sign of a limit, as in "E > 10⁴ J".

    >>> key("Sigma_θ") == key("σ theta")
    True
    """
    text = fold(header)
    for name, letter in _GREEK.items():
        text = text.replace(name, letter)
    return "".join(char for char in text if char.isalnum() or char in "<>≤≥≦≧⩽⩾")


def is_blank(folded: str) -> bool:
    """Whether a cell is one of the ways to write "not measured"."""
    return bool(_BLANK.fullmatch(folded))


def as_text(cells: pd.Series) -> pd.Series:
    """Any column as text, with its blanks kept. Bytes, such as a geometry, become hexadecimal."""
    if cells.dtype == object:
        cells = cells.map(
            lambda cell: cell.hex() if isinstance(cell, bytes) else str(cell), "ignore"
        )
    return cells.astype("str")
