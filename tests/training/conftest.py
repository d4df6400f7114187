import numpy as np
import pandas as pd
import pytest

from minehazard.cli import main


@pytest.fixture
def pillars():
    """Made-up pillars from six mines. Stress and rock decide their state; colour does not."""
    random = np.random.default_rng(0)
    n = 72
    stress, rock = random.uniform(10, 60, n).round(1), random.choice(["granite", "shale"], n)
    load = stress + 15 * (rock == "shale") + random.normal(0, 6, n)
    return pd.DataFrame(
        {
            "No": np.arange(1, n + 1),
            "mine": [f"Mine {letter}" for letter in "ABCDEF" * 12],
            "stress (MPa)": stress,
            "rock": rock,
            "colour": random.uniform(1, 9, n).round(2),
            "state": np.array(["stable", "unstable", "failed"])[np.digitize(load, [35, 52])],
        }
    )


@pytest.fixture
def task():
    return {"target": "state", "grades": ["stable", "unstable", "failed"]}


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command, and give its exit status and all that it printed, on one line."""
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments)])
        return stop.value.code or 0, " ".join(" ".join(capsys.readouterr()).split())

    return run
