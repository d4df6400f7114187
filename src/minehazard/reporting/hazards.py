"""What minehazard knows of each hazard."""

from minehazard import hazards
from minehazard.hazards.base import Criterion, Hazard
from minehazard.i18n import _, capital, listing
from minehazard.models.model import built_in
from minehazard.reporting.closing import citations
from minehazard.reporting.document import Bullets, Document, Facts, Grid, Paragraph, Section
from minehazard.tables.template import allowed


def overview() -> Document:
    rows = [
        [each.name, each.title, listing(g.short for g in each.grades), _graded_by(each)]
        for each in hazards.every().values()
    ]
    header = [_("Name"), _("Hazard"), _("Grades, best to worst"), _("With no model of yours")]
    hint = _("For one hazard's indicators, units and sources, run: minehazard hazards NAME")
    return Document(_("Hazards"), [Section("", [Grid(header, rows), Paragraph(hint)])])


def _graded_by(hazard: Hazard) -> str:
    if built_in(hazard.name):
        return _("a built-in model")
    if hazard.formula:
        return _(hazard.formula.label)
    return (
        _("forecast learns from the record")
        if hazard.forecasts
        else _("nothing: train on your cases")
    )


def describe(hazard: Hazard) -> Document:
    facts = [
        (_("Grades, best to worst"), listing(grade.title for grade in hazard.grades)),
        (_("With no model of yours"), _graded_by(hazard)),
        (_("The paper's method"), hazard.method),
    ]
    worse = {1: _("higher"), -1: _("lower"), 0: ""}
    indicators = Grid(
        [_("Name"), _("Indicator"), _("Values"), _("Worse when")],
        [[each.name, each.title, allowed(each), worse[each.danger]] for each in hazard.indicators],
    )
    criteria = Grid(
        [_("Criterion"), _("Index"), _("Limits, best to worst")],
        [[capital(_(each.label)), each.symbol, _limits(hazard, each)] for each in hazard.criteria],
    )
    caveats = hazard.formula.caveats if hazard.formula else ()
    assumed = [_(each.assumption) for each in hazard.derivations if each.assumption]
    settings = [(each.name, _(each.help)) for each in hazard.settings]
    sources = hazard.paper, *hazard.sources
    cited = [*map(_, sources), *citations(hazard.criteria, sources)]
    sections = [
        Section(
            "", [Facts(facts), *(Paragraph(_(text)) for text in (hazard.scope, *caveats) if text)]
        ),
        Section(_("Indicators"), [indicators]),
        Section(_("Worked out where blank"), [Bullets(assumed)] if assumed else []),
        Section(_("Criteria"), [criteria] if hazard.criteria else []),
        Section(_("Settings, with --set"), [Facts(settings)] if settings else []),
        Section(_("Sources"), [Bullets(cited)]),
    ]
    return Document(f"{hazard.title} ({hazard.name})", sections)


def _limits(hazard: Hazard, criterion: Criterion) -> str:
    def write(limits: tuple[float, ...]) -> str:
        return listing(dict.fromkeys(f"{limit:.6g}" for limit in limits))

    if not criterion.exception:
        return write(criterion.limits)
    name, value, others = criterion.exception
    where = f"{name} = {hazard.by_name[name].show(value)}"
    return _(
        "{limits}; {others} where {where}",
        limits=write(criterion.limits),
        others=write(others),
        where=where,
    )
