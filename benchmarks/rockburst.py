"""The built-in rockburst model on sources that it has not seen, through the real `assess`.

Each source is graded by a model fitted on the others, whose ranges and experience also come from
the others alone.
"""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy_tables import rockburst
from timing import print_table

import minehazard as mh
from minehazard.validation.decision import Grading
from minehazard.validation.scores import Scorer

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "fit_rockburst.py"))
SHARES = {
    "miss_rate": "Miss rate",
    "false_alarm_rate": "False alarms",
    "coverage": "Range holds the truth",
    "worst_coverage": "Of grade IV",
}
NUMBERS = {"width": "Range width", "weighted_error": "Weighted error", "rps": "RPS"}


def unseen_assessment(table, inputs, splitter=None):
    """Every case as assessed, from `inputs` alone, by a variant that never saw its source."""
    parts = []
    for _source, unseen in table.frame.groupby(table.group):
        model = SCRIPT["fit_model"](table.frame.drop(unseen.index), [inputs], splitter)
        parts.append(mh.assess(model, unseen[list(inputs)]).set_axis(unseen.index))
    return pd.concat(parts).sort_index()


def figures(table, assessment):
    """Estimates by name, then plain numbers: cautions, no-burst cases at I, and the aim."""
    columns = ["assessed_grade", "likely_grade", "range_low", "range_high"]
    grades = assessment[columns].map(table.grades.index).to_numpy(int).T
    probabilities = assessment[[f"p_{grade}" for grade in table.grades]].to_numpy(float)
    scorer = Scorer(table.y, len(table.grades), pd.factorize(table.groups)[0])
    danger, dangerous = probabilities[:, 2:].sum(axis=1), table.y >= 2
    alarm = np.quantile(danger[~dangerous], 0.7, method="higher")
    return scorer.scores(Grading(*grades, probabilities)) | {
        "cautions": (assessment.status == "caution").mean(),
        "calm_at_I": (grades[0][table.y == 0] == 0).sum(),
        "missed_at_30": (danger[dangerous] <= alarm).mean(),
    }


def main():
    table = rockburst()
    found = {
        ", ".join(inputs): figures(table, unseen_assessment(table, inputs))
        for inputs in SCRIPT["VARIANTS"]
    }
    forms = {name: (label, "{:.1%} ({:.0%} to {:.0%})") for name, label in SHARES.items()}
    forms |= {name: (label, "{:.3f} ({:.2f} to {:.2f})") for name, label in NUMBERS.items()}
    rows = [
        [label, *(form.format(*each[name]) for each in found.values())]
        for name, (label, form) in forms.items()
    ]
    for name, label, form in [
        ("cautions", "Rows with a caution", "{:.1%}"),
        ("missed_at_30", "Miss rate at 30% false alarms", "{:.1%}"),
        ("calm_at_I", f"Grade I, of {(table.y == 0).sum()} cases with no burst", "{}"),
    ]:
        rows.append([label, *(form.format(each[name]) for each in found.values())])
    print_table(["Unseen sources", *found], rows)


if __name__ == "__main__":
    main()
