"""How the past forecasts fared, beside the simple rules on the same shifts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.hazards.base import UNGRADED
from minehazard.validation.estimate import Estimate
from minehazard.validation.scores import Scorer

_BLOCK = 21  # Neighbouring shifts err together, so intervals count runs of them.

Said = tuple[Floats, Ints]
"""For each shift, a number that rises with danger, and whether there was an alarm."""


@dataclass(frozen=True)
class Tally:
    """One way of raising alarms. `skill` is the share caught less the share of false alarms."""

    hits: int
    misses: int
    false_alarms: int
    quiet: int
    caught: Estimate
    false_alarm_rate: Estimate
    skill: Estimate
    auc: Estimate

    @property
    def hazardous(self) -> int:
        return self.hits + self.misses

    @property
    def alarms(self) -> int:
        return self.hits + self.false_alarms

    @property
    def shifts(self) -> int:
        return self.hazardous + self.false_alarms + self.quiet


@dataclass(frozen=True)
class Skill:
    forecast: Tally
    lately: Tally  # On the later half of the same shifts, since a record drifts.
    rules: Mapping[str, Tally]
    leads: Mapping[str, Estimate]  # The forecast's skill less each rule's.

    @property
    def unbeaten(self) -> Sequence[str]:
        """The rules that the forecast is not clearly better than."""
        return [name for name, lead in self.leads.items() if lead.sign <= 0]


def measure_skill(outcomes: Ints, forecast: Said, rules: Mapping[str, Said]) -> Skill | None:
    """Score the shifts that had a forecast and are over. None unless they are of both kinds."""
    rows = np.flatnonzero((outcomes != UNGRADED) & (forecast[1] != UNGRADED))
    if len(np.unique(outcomes[rows])) < 2:
        return None
    rules = {name: said for name, said in rules.items() if (said[1][rows] != UNGRADED).any()}
    scorer = _scorer(outcomes, rows)
    # Of alarms alone, the AUC is (1 + skill) / 2.
    with np.errstate(invalid="ignore"):
        gaps = {
            name: scorer.differences(forecast[1][rows], alarms[rows])["auc"]
            for name, (_ranking, alarms) in rules.items()
        }
    return Skill(
        tally(outcomes, forecast, rows),
        tally(outcomes, forecast, rows[len(rows) // 2 :]),
        {name: tally(outcomes, said, rows) for name, said in rules.items()},
        {name: Estimate(*(2 * end for end in gap)) for name, gap in gaps.items()},
    )


def tally(outcomes: Ints, said: Said, rows: Ints) -> Tally:
    """Score what was `said` on these `rows`."""
    scorer, (ranking, alarms) = _scorer(outcomes, rows), said
    scores = scorer.scores(alarms[rows])
    (quiet, false_alarms), (misses, hits) = scorer.confusion(alarms[rows]).astype(int).tolist()
    skill = Estimate(*(2 * end - 1 for end in scores["auc"]))
    rates = scores["recall_1"], scores["false_alarm_rate"]
    return Tally(hits, misses, false_alarms, quiet, *rates, skill, scorer.auc(ranking[rows]))


def _scorer(outcomes: Ints, rows: Ints) -> Scorer:
    return Scorer(outcomes[rows], n_grades=2, groups=rows // _BLOCK)
