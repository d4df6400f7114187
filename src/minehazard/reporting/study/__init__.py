"""A study as a document: the three columns, then its paper's steps."""

import math
from functools import partial
from importlib import import_module

from minehazard.i18n import N_, _, sentences
from minehazard.reporting import check
from minehazard.reporting.card import against_rules, beside_rules
from minehazard.reporting.closing import closing
from minehazard.reporting.document import Block, Document, Grid, Paragraph, Section
from minehazard.reporting.formats import interval, number, percent
from minehazard.reporting.scores import how_tested
from minehazard.studies.results import Line, Study


def describe(study: Study) -> Document:
    """Each paper's module here gives its `protocol` in words and its `sections`."""
    cases, paper, card = study.cases, study.paper, study.card
    own = import_module(f"{__name__}.{paper.name.replace('-', '_')}")
    figure, reported, protocol, leak_free = _cells(study.lines[0])
    claim = _(
        "{figure}: the paper reports {reported}. On this file its protocol gives {protocol}, and "
        "leak-free validation gives {leak_free}. Only the last says what to expect of new cases.",
        figure=figure,
        reported=reported,
        protocol=protocol,
        leak_free=leak_free,
    )
    verdict = against_rules(_("The paper's method"), card.baselines, cases.hazard)
    columns: list[Block] = [
        Grid(
            ["", _("Paper reports"), _("Paper's protocol"), _("Leak-free")],
            [_cells(line) for line in study.lines],
            _("Each figure as reported, as repeated on this file, and as validated"),
        ),
        Paragraph(_("Paper's protocol: {how}", how=own.protocol(study)), "small"),
        Paragraph(
            _("Leak-free: {how}", how=sentences([how_tested(card.protocol), _(_RULE)])), "small"
        ),
    ]
    sections = [
        Section(_("Conclusion"), [verdict, Paragraph(claim), Paragraph(sentences(study.notes))]),
        Section(_("Reported, repeated and validated"), columns),
        Section(_("Beside the simple rules"), _beside_rules(study)),
        *own.sections(study),
        *check.findings(study.check),
        closing(card.source, card.fingerprint, [(_("Seed"), str(card.seed))], [_(paper.paper)]),
    ]
    subtitle = _(
        "{paper}, rerun on {count} cases in {file}",
        paper=_(paper.paper),
        count=number(len(cases.y), 0),
        file=card.source,
    )
    return Document(_("Study of {hazard}", hazard=_(paper.label)), sections, subtitle)


_RULE = N_(
    "All that is chosen or tuned is chosen inside the folds. As in the paper, a case gets the "
    "method's own grade or the most probable one, not the cautious grade that train gives."
)


def _beside_rules(study: Study) -> list[Block]:
    own = {_("The paper's method"): study.card.scores}
    caption = _("Leak-free scores of the paper's method and of the simple rules")
    return beside_rules(own, study.card, study.cases.hazard, caption)


def _cells(line: Line) -> list[str]:
    write = partial(percent, decimals=1) if line.is_share else partial(number, decimals=3)
    return [line.label, _as_reported(line), write(line.protocol), interval(*line.leak_free, write)]


def _as_reported(line: Line) -> str:
    """To the paper's own figures."""
    if math.isnan(line.paper):
        return number(line.paper)
    return f"{100 * line.paper:.4g}%" if line.is_share else f"{line.paper:.4g}"
