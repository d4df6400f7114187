"""Made-up values to start from. They come from what a hazard or a model declares."""

import numpy as np
import pandas as pd

from minehazard.hazards.base import Hazard
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _
from minehazard.models.model import Model


def site(hazard: Hazard, model: Model | None) -> dict[str, float]:
    """An unremarkable value of each input that needs one."""
    if model:
        values = {each.name: each.typical for each in model.variants[0].features}
    else:
        values = {each.name: each.example for each in hazard.indicators if each.example is not None}
    measured = {name: value for name, value in values.items() if name not in hazard.ratios}
    return {
        name: value
        for name, value in (measured or values).items()
        if hazard.by_name[name].predictor
    }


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
