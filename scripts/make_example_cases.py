"""Write examples/cases.csv: made-up rockburst cases from eight made-up sites."""

from pathlib import Path

import numpy as np
import pandas as pd

random = np.random.default_rng(7)
site = np.arange(120) // 15
sigma_c = random.lognormal(np.log(115), 0.2, 8)[site] * random.lognormal(0, 0.18, 120)
ratio = random.lognormal(np.log(0.38), 0.5, 120)
wet = random.lognormal(np.log(3.8), 0.45, 120)
severity = 1.2 * np.log(ratio / 0.38) + np.log(wet / 3.8)
severity += random.normal(0, 0.15, 8)[site] + random.normal(0, 0.25, 120)
grade = np.array(["I", "II", "III", "IV"])[np.digitize(severity, [-0.7, 0, 0.7])]
cases = {
    "id": [f"C{number:03d}" for number in range(1, 121)],
    "site": [f"made-up site {letter}" for letter in np.array(list("ABCDEFGH"))[site]],
    "sigma_theta": (ratio * sigma_c).round(1),
    "sigma_c": sigma_c.round(1),
    "sigma_t": (sigma_c / random.lognormal(np.log(17), 0.2, 120)).round(2),
    "wet": wet.round(2),
    "grade": grade,
}
pd.DataFrame(cases).to_csv(Path(__file__).parents[1] / "examples/cases.csv", index=False)
