"""Made-up values to start from. They come from what a hazard or a model declares."""

import numpy as np
import pandas as pd

from minehazard.hazards.base import Hazard
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _
from minehazard.models.model import Model


def site(hazard: Hazard, model: Model | None) -> dict[str, float]:
    """An unremarkable value of each input that must have one.

    The rest get none: an example left in place, such as "no fault", would lower a real grade.
    """
    if model:
        features = model.variants[0].features
        measured = [each for each in features if each.name not in hazard.ratios] or features
        return {each.name: float(f"{each.typical:.3g}") for each in measured}
    assert hazard.formula
    defaults = {each.target for each in hazard.derivations if not each.inputs}
    needed = (hazard.by_name[name] for name in hazard.formula.needs if name not in defaults)
    return {each.name: each.example or 0 for each in needed}


def sites(hazard: Hazard, model: Model | None, rows: int = 12) -> pd.DataFrame:
    random = np.random.default_rng(0)

    def scatter(indicator: Indicator, middle: float) -> np.ndarray:
        if indicator.scored:
            levels = [level.value for level in indicator.levels]
            near = np.clip(middle + random.integers(-1, 2, rows), levels[0], levels[-1])
            return np.array([indicator.show(value) for value in near])
        return np.clip(middle * random.lognormal(0, 0.3, rows), *indicator.possible).round(2)

    values = site(hazard, model).items()
    columns = {hazard.by_name[name].title: scatter(hazard.by_name[name], at) for name, at in values}
    return pd.DataFrame({_("ID"): [f"S{row + 1:02}" for row in range(rows)], **columns})


def catalogue(events: int = 6000) -> pd.DataFrame:
    """Tremors that come in busy and calm spells."""
    random = np.random.default_rng(0)
    pace = np.exp(np.sin(np.arange(events) / 90))
    minutes = pd.to_timedelta(random.exponential(70 * pace).cumsum().round(), unit="min")
    energy = (10 ** (2 + random.exponential(0.5, events))).round()
    return pd.DataFrame({"time": pd.Timestamp("2025-01-01") + minutes, "energy (J)": energy})
