"""`forecast` forward in time on seismic-bumps, and its time and memory on large catalogues."""

import argparse
import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from timing import SHARED, print_table, run

import minehazard as mh
from minehazard.hazards.seismic import HAZARD
from minehazard.reporting.formats import interval, percent
from minehazard.validation.splitters import ForwardFolds
from minehazard.workflows.forecast import outlook, simple_rules
from minehazard.workflows.forecasting.history import alarm_levels, replay
from minehazard.workflows.forecasting.skill import tally

BUMPS = SHARED / "seismic-bumps.arff"
MAKE_EVENTS = Path(__file__).parents[1] / "scripts" / "make_events.py"


def with_alarms(ranking):
    return ranking, (ranking > alarm_levels(ranking)).astype(int)


def forest(record, labels, folds):
    X, chance = np.column_stack(list(record.values.values())), np.full(len(labels), np.nan)
    for train, test in folds:
        model = RandomForestClassifier(500, random_state=0).fit(X[train], labels[train])
        chance[test] = model.predict_proba(X[test])[:, 1]
    return with_alarms(chance)


def accuracy():
    """The last 60% in six blocks, against the file's own labels, which `forecast` never reads."""
    labels, result = mh.read_table(BUMPS)["class"].to_numpy(), outlook(BUMPS)
    record, folds = result.record, list(ForwardFolds().split(labels))
    starts = [test[0] for _train, test in folds]
    # A fit before the first block gives its alarms 270 earlier forecasts to go by.
    refits = np.array([starts[0] - 270, *starts])
    blocks = replay(record.values, record.outcomes, np.ones(len(labels), bool), 3, refits=refits)
    earlier = np.arange(refits[0]), np.arange(refits[0], refits[1])
    rules = simple_rules(record)
    rivals = {
        "`forecast`, as shipped": (result.history.chance, result.history.alarms),
        "`forecast`, fitted once a block": (blocks.chance, blocks.alarms),
        "scikit-learn forest, fitted once a block": forest(record, labels, [earlier, *folds]),
        "`gpuls` alone": with_alarms(record.values["gpuls"]),
        **{criterion.label: rules[criterion.name] for criterion in HAZARD.criteria},
    }
    rows = []
    for name, said in rivals.items():
        score = tally(labels, said, np.arange(starts[0], len(labels)))
        caught, share = f"{score.hits} of {score.hazardous}", percent(score.alarms / score.shifts)
        auc = interval(*score.auc, lambda value: f"{value:.4f}")
        rows.append([name, auc, caught, share, interval(*score.skill)])
    print_table(
        ["Last 60% of seismic-bumps", "AUC", "Caught", "Shifts with an alarm", "Skill"], rows
    )


def scale():
    made_up_events, rows = runpy.run_path(str(MAKE_EVENTS))["made_up_events"], []
    with TemporaryDirectory() as folder:
        events, out = Path(folder, "events.csv"), Path(folder, "shifts.csv")
        for shifts, per_shift in (1_000, 100), (10_000, 100), (20_000, 5), (199_000, 5):
            catalogue = made_up_events(shifts, per_shift)
            catalogue.sample(frac=1, random_state=0).to_csv(events, index=False)
            seconds, memory = run(sys.executable, "-m", "minehazard", "forecast", events, "-o", out)
            rows.append([f"{len(catalogue):,}", f"{shifts:,}", f"{seconds:.1f}", f"{memory:.2f}"])
    print_table(["Events", "Shifts", "Seconds", "Peak GB"], rows)


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for part in [parts[only]] if only else parts.values():
        part()
