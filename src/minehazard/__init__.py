"""Grade mine hazards from a spreadsheet, and say how far each grade can be trusted."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each name loads on first use, so that `assess` never pays for scikit-learn.
_HOMES = {
    "InputError": "errors",
    "Model": "models.model",
    "assess": "workflows.assess",
    "assess_file": "workflows.assess",
    "check": "workflows.check",
    "compare": "workflows.compare",
    "forecast": "workflows.forecast",
    "language": "i18n",
    "load": "models.model",
    "read_table": "tables.reader",
    "select": "workflows.select",
    "study": "studies",
    "template": "tables.template",
    "train": "workflows.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
