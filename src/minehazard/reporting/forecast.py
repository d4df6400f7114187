"""A forecast as a document: the next shift, how earlier forecasts fared, and the record."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from minehazard.hazards.base import UNGRADED
from minehazard.hazards.seismic import HAZARD
from minehazard.i18n import _, capital, listing, sentences
from minehazard.reporting.closing import closing
from minehazard.reporting.document import (
    Block,
    Bullets,
    Cell,
    Chart,
    Document,
    Facts,
    Grid,
    Paragraph,
    Section,
)
from minehazard.reporting.figures import charts
from minehazard.reporting.figures.timeline import Timeline, timeline
from minehazard.reporting.formats import BLANK, graded, interval, measure, number, percent
from minehazard.workflows.forecast import ALWAYS_QUIET, Outlook
from minehazard.workflows.forecasting.catalogue import moment
from minehazard.workflows.forecasting.skill import Skill, Tally

_LATEST, _RECENT, _MOST_FAULTS = 9, 150, 10  # shifts in the table, shifts in the chart, faults


def describe(outlook: Outlook) -> Document:
    record = outlook.record
    method = _(
        "A logistic regression weighs activity in the shift just ended, over the last few shifts, "
        "and in the coming shift on earlier days, with the share of hazardous shifts so far. "
        "Activity is the number of tremors, the kind of shift, and the geophone's pulses and "
        "energy or else the tremors' energies. More activity never lowers the chance. The weights "
        "are fitted afresh as the record grows. The first shifts only teach, and have no forecast."
    )
    sources = HAZARD.sources if record.starts is None else ()
    taken = Grid([_("Column in the file"), _("Taken as")], list(record.columns.items()))
    sections = [
        Section(_("The next shift"), list(_conclusion(outlook))),
        Section(_("Latest shifts"), [_latest(outlook), *_charts(_timeline(outlook))]),
        Section(_("How far to trust it"), list(_trust(outlook))),
        Section(_("Not graded"), list(_faults(outlook))),
        Section(_("Inputs and assumptions"), [Bullets(outlook.assumptions), taken]),
        Section(_("Method"), [Paragraph(method)], report_only=True),
        closing(record.name, outlook.fingerprint, sources=list(map(_, sources))),
    ]
    shown = [section for section in sections if section.blocks]
    return Document(_("Seismic forecast"), shown, record.name)


def _conclusion(outlook: Outlook) -> Iterator[Block]:
    """Doubt about the forecast comes before the forecast."""
    if doubt := _doubt(outlook.skill):
        yield Paragraph(doubt, "warning")
    last, alarm = outlook.shifts.iloc[-1], outlook.history.alarms[-1]
    if alarm == UNGRADED:
        none = _("There is no forecast for the next shift. Do not take it to be quiet.")
        yield Paragraph(sentences([none, last["notes"]]), "warning")
        return
    verdict = _("Alarm for the next shift.") if alarm else _("No alarm for the next shift.")
    chance = _(
        "The chance of a tremor of 10⁴ J or more is {chance}; the alarm level is {level}.",
        chance=percent(last["p_hazardous"], 1),
        level=percent(last["alarm_level"], 1),
    )
    yield Paragraph(sentences([verdict, chance]), "lead")
    if not alarm and last["range_high"] == "hazardous":
        yield Paragraph(_("That is usual for this record, but too high to count on a quiet shift."))
    if last["status"] == "caution":
        yield Paragraph(last["notes"], "warning")
    if unplaced := len(outlook.record.unplaced):
        left_out = _("Events left out because their time cannot be read: {count}.", count=unplaced)
        yield Paragraph(left_out, "warning")
    yield Facts(list(_facts(outlook, last)))


def _facts(outlook: Outlook, last: pd.Series) -> Iterator[tuple[str, str]]:
    record = outlook.record
    if record.rows is not None:
        yield _("Shift"), _("the one after row {row}", row=record.rows[-1])
    else:
        start, end = map(moment, _timeline(outlook).edges[-2:])
        when = _(
            "{start} to {end}, if the catalogue is complete up to its start", start=start, end=end
        )
        yield _("Shift"), when
    if isinstance(last["drivers"], str) and last["drivers"]:
        yield _("What drives it"), last["drivers"]
    if outlook.skill:
        past = outlook.skill.forecast
        after_alarm = _(
            "{hits} of {alarms} shifts were hazardous", hits=past.hits, alarms=f"{past.alarms:,}"
        )
        after_none = _(
            "{hits} of {alarms} shifts were hazardous",
            hits=past.misses,
            alarms=f"{past.shifts - past.alarms:,}",
        )
        yield _("So far, after an alarm"), after_alarm
        yield _("So far, after no alarm"), after_none


def _rule_name(name: str) -> str:
    labels = {criterion.name: _(criterion.label) for criterion in HAZARD.criteria}
    return _("always quiet") if name == ALWAYS_QUIET else labels[name]


def _doubt(skill: Skill | None) -> str:
    if skill is None:
        return _(
            "This forecast is untested: since it began, the record has not had both quiet and "
            "hazardous shifts."
        )
    if not skill.unbeaten:
        faded = _(
            "In the later half of the record the forecast was not clearly better than a guess."
        )
        return "" if skill.lately.skill.sign > 0 else faded
    return _(
        "On this record the forecast has not been shown to beat these simple rules: {rules}. "
        "Do not put it in their place.",
        rules=listing(map(_rule_name, skill.unbeaten)),
    )


def _latest(outlook: Outlook) -> Grid:
    """A line a shift, ending with the one to come: what was said before it, and what happened."""
    record, shifts = outlook.record, _timeline(outlook)
    said, came = [_("no alarm"), _("alarm")], [grade.short for grade in HAZARD.grades]

    def line(at: int) -> list[Cell]:
        alarm, outcome = shifts.alarms[at], record.outcomes[at]
        if record.rows is None:
            name = moment(shifts.edges[at])
        else:
            name = str(record.rows[at + 1]) if at + 1 < len(record) else _("next")
        return [
            name,
            percent(shifts.chance[at], 1),
            _("not graded") if alarm == UNGRADED else graded(alarm, said),
            BLANK if outcome == UNGRADED else graded(outcome, came),
            BLANK if shifts.largest is None else measure(shifts.largest[at]),
        ]

    first = _("Shift start") if record.rows is None else _("Row")
    header = [first, _("Chance stated"), _("Forecast"), _("Outcome"), _("Largest tremor (J)")]
    begun = np.flatnonzero(outlook.shifts["status"].notna())
    return Grid(header, [line(at) for at in begun[-_LATEST:]])


def _timeline(outlook: Outlook) -> Timeline:
    """The record moved on by one, so that each forecast stands at the shift that it is about."""
    history, record = outlook.history, outlook.record
    steps, largest = np.arange(1, len(record) + 2), record.values.get("maxenergy")
    length = np.timedelta64(record.schedule.seconds, "s")
    return Timeline(
        steps + 0.5 if record.starts is None else record.starts[0] + steps * length,
        history.chance,
        history.threshold,
        history.alarms,
        record.outcomes == 1,
        None if largest is None else np.append(largest[1:], np.nan),
    )


def _charts(shifts: Timeline) -> Iterator[Chart]:
    if len(shifts.chance) > 2 * _RECENT:
        caption = _("The last {count} shifts, ending with the one to come.", count=_RECENT)
        yield timeline(shifts.last(_RECENT), "timeline-recent", caption)
    caption = _("The whole record: what was said before each shift, and what happened in it.")
    yield timeline(shifts, "timeline", caption)


def _trust(outlook: Outlook) -> Iterator[Block]:
    if (skill := outlook.skill) is None:
        return
    past = skill.forecast
    summary = _(
        "Replayed shift by shift, the forecast caught {hits} of {hazardous} hazardous shifts, with "
        "alarms on {share} of {shifts} shifts. {false} alarms were false.",
        hits=past.hits,
        hazardous=past.hazardous,
        share=percent(past.alarms / past.shifts),
        shifts=f"{past.shifts:,}",
        false=f"{past.false_alarms:,}",
    )
    beaten = "" if _doubt(skill) else _("Its skill is clearly above that of every simple rule.")
    yield Paragraph(sentences([summary, beaten]))
    names = [_("Forecast"), _("Forecast, later half")]
    rules = {name: each for name, each in skill.rules.items() if name != ALWAYS_QUIET}
    names += [capital(_rule_name(name)) for name in rules]
    tallies = dict(zip(names, [past, skill.lately, *rules.values()], strict=True))
    header = ["", _("Caught"), _("Share caught"), _("False alarms"), _("False alarm rate")]
    rows = [[name, *_counts(each)] for name, each in tallies.items()]
    yield Grid(header, rows, _("Alarms and what followed, with 95% intervals."))
    rows = [[name, interval(*each.skill), interval(*each.auc)] for name, each in tallies.items()]
    yield Grid(["", _("Skill"), "AUC"], rows, _("Skill, with 95% intervals."))
    rows = [[capital(_rule_name(name)), interval(*lead)] for name, lead in skill.leads.items()]
    caption = _("The forecast's skill less each rule's, on the same shifts.")
    yield Grid([_("Simple rule"), _("Lead of the forecast")], rows, caption)
    key = _(
        "Skill is the share of hazardous shifts caught, less the share of quiet shifts with an "
        "alarm: 1 is perfect, and guessing or “always quiet” gives 0. A lead is clear if its whole "
        "interval is above 0. AUC is how often a hazardous shift was ranked above a quiet one: "
        "0.5 is guessing."
    )
    yield Paragraph(key, "small")
    yield _calibration(outlook)


def _counts(tally: Tally) -> list[str]:
    return [
        f"{tally.hits:,}/{tally.hazardous:,}",
        interval(*tally.caught, percent),
        number(tally.false_alarms, 0),
        interval(*tally.false_alarm_rate, percent),
    ]


def _calibration(outlook: Outlook) -> Chart:
    past = pd.DataFrame({"stated": outlook.history.chance, "came": outlook.record.outcomes})
    past = past[past["came"] != UNGRADED].dropna()
    fifths = past.groupby(np.ceil(5 * past["stated"].rank(pct=True)))
    return charts.calibration(fifths["stated"].mean(), fifths["came"].mean(), fifths.size())


def _faults(outlook: Outlook) -> Iterator[Block]:
    if count := outlook.not_graded:
        table = outlook.table
        yield Paragraph(_("Rows with no forecast because of a fault: {count}.", count=count))
        yield Bullets(table["notes"][table["status"] == "not_graded"].head(_MOST_FAULTS).tolist())
