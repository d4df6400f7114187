"""The methods as scikit-learn estimators. They know nothing of mines or files."""

from importlib import import_module
from typing import Any

# Each loads on first use, so that a forest never pays for LightGBM.
_HOMES = {
    "AutoBlend": "auto",
    "CostSensitiveTrees": "cost_trees",
    "EntropyLightGBM": "boosting",
    "EntropyWeighter": "entropy",
    "ForestRFE": "rfe",
    "LightGBM": "boosting",
    "LogisticKMeans": "logistic_kmeans",
    "OrdinalRegression": "ordinal",
    "RandomForest": "forest",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
