"""Made-up inputs of any size. With no seed they are new on each run: nothing is tuned to them."""

import numpy as np
import pandas as pd


def rockburst_sites(rows, seed=None):
    random = np.random.default_rng(seed)
    sigma_c = random.lognormal(np.log(115), 0.3, rows).clip(25, 290)
    columns = {
        "x": random.uniform(0, 2000, rows),
        "y": random.uniform(0, 2000, rows),
        "sigma_theta": (sigma_c * random.lognormal(np.log(0.4), 0.5, rows)).clip(3, 290),
        "sigma_c": sigma_c,
        "sigma_t": (sigma_c / random.lognormal(np.log(17), 0.3, rows)).clip(1.5, 22),
        "wet": random.lognormal(np.log(4), 0.45, rows).clip(0.9, 25),
    }
    return pd.DataFrame({"id": np.arange(rows), **columns}).round(2)


def rockburst_cases(rows, seed=None):
    cases = rockburst_sites(rows, seed).drop(columns=["x", "y"])
    noise = np.random.default_rng(None if seed is None else seed + 1).normal(0, 0.4, rows)
    severity = np.log(cases.sigma_theta / cases.sigma_c / 0.4) + np.log(cases.wet / 4) + noise
    grades = np.array(["I", "II", "III", "IV"])[np.digitize(severity, [-0.7, 0, 0.7])]
    return cases.assign(grade=grades)


def goafs(rows, seed=None):
    random = np.random.default_rng(seed)
    scores = ["pillars", "rock_structure", "geological_structure", "layout", "groundwater"]
    columns = {name: random.choice([1, 2, 3, 4], rows, p=[0.3, 0.4, 0.25, 0.05]) for name in scores}
    sizes = {"rqd": random.uniform(35, 85, rows), "height": random.uniform(3, 32, rows)}
    return pd.DataFrame({**sizes, **columns}).round(1)


def boreholes(rows, seed=None):
    random = np.random.default_rng(seed)
    top = random.uniform(650, 750, rows)
    columns = {
        "x": random.uniform(0, 2000, rows),
        "y": random.uniform(0, 2000, rows),
        "water_level": random.uniform(900, 1000, rows),
        "aquifer_top": top,
        "seam_floor": top + random.uniform(20, 90, rows),
    }
    return pd.DataFrame(columns).round(1)


def events(rows, seed=None):
    """A catalogue with about 12 events a shift, or more once it would pass 20 years."""
    random = np.random.default_rng(seed)
    minutes = np.sort(random.uniform(0, min(40 * rows, 1e7), rows)).round()
    times = pd.Timestamp("2005-01-01") + pd.to_timedelta(minutes, unit="min")
    scale = 0.42 if rows < 500_000 else 0.33
    return pd.DataFrame(
        {"time": times, "energy": (10 ** (2 + random.exponential(scale, rows))).round()}
    )
