"""One module a hazard. A new hazard is a new file here that defines `HAZARD`."""

import pkgutil
from functools import cache
from importlib import import_module

from minehazard.errors import InputError
from minehazard.hazards.base import Hazard
from minehazard.i18n import _, listing, translations


@cache
def every() -> dict[str, Hazard]:
    """The hazards by name, those that need no model of the user's first."""
    modules = (
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    hazards = [module.HAZARD for module in modules if hasattr(module, "HAZARD")]
    return {hazard.name: hazard for hazard in sorted(hazards, key=lambda hazard: hazard.rank)}


def find(name: str) -> Hazard | None:
    """The hazard with this name, or this title in either language."""
    wanted = name.strip().lower().replace("_", "-")
    return next((h for h in every().values() if wanted in (h.name, *translations(h.label))), None)


def get(name: str) -> Hazard:
    if hazard := find(name):
        return hazard
    raise InputError(
        _("There is no hazard “{name}”. Choose from {names}.", name=name, names=listing(every()))
    )
