"""Write examples/events.csv, a made-up catalogue of tremors. It describes no real mine."""

from pathlib import Path

import numpy as np
import pandas as pd


def made_up_events(shifts, per_shift, seed=0):
    """Activity that drifts over days and dips in the morning shift, with power-law energies."""
    random = np.random.default_rng(seed)
    stress = pd.Series(random.normal(size=shifts)).ewm(halflife=12).mean().to_numpy()
    rate = np.exp(5 * stress.clip(-0.35, 0.35)) * np.resize([1, 0.4, 1], shifts)
    shift = np.repeat(np.arange(shifts), random.poisson(per_shift * rate / rate.mean()))
    seconds = np.sort((shift + random.random(len(shift))) * 8 * 3600).astype(int)
    # About one shift in ten is hazardous, however many events there are.
    least = 1e4 * (0.12 / per_shift) ** (1 / 0.7)
    energy = least * (1 + random.pareto(0.7, len(shift)))
    time = pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, "s")
    return pd.DataFrame({"Time": time, "Energy (J)": np.ceil(energy.clip(max=1e8)).astype(int)})


if __name__ == "__main__":
    path = Path(__file__).parents[1] / "examples" / "events.csv"
    made_up_events(shifts=720, per_shift=2.5).to_csv(path, index=False, lineterminator="\n")
