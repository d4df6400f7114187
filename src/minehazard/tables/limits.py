"""The largest inputs that are read. Each is far above what users bring."""

from minehazard.errors import InputError
from minehazard.i18n import _

COLUMNS = 2_000
CELL_LENGTH = 32_767  # characters, as in Excel
WORKBOOK_MB = 200
EXPANDED_MB = 1_000
WORKBOOK_CELLS = 30_000_000  # from the first cell of a sheet to its last
WORKBOOK_ROWS = 1_048_575  # Excel's, less the header
WHOLE_FILE_MB = 2_000  # for work that holds a file in memory; `assess` streams any size


def enforce(file: object, amount: float, limit: int, what: str) -> None:
    """Refuse `file` if `amount` is past `limit`. `what` is the translated thing counted."""
    if amount > limit:
        raise InputError(
            _(
                "{file} is past the limit of {limit} {what}.",
                file=file,
                limit=f"{limit:,}",
                what=what,
            )
        )
