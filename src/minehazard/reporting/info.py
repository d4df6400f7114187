"""A model as a document."""

from collections.abc import Sequence

from minehazard.i18n import _, listing
from minehazard.models.model import Feature, Model
from minehazard.reporting import card as cards
from minehazard.reporting import rules
from minehazard.reporting.closing import closing
from minehazard.reporting.document import Block, Document, Facts, Grid, Section
from minehazard.reporting.formats import measure, number
from minehazard.reporting.scores import HEADLINE, score_grid


def describe(model: Model, about_cases: Sequence[Section] = ()) -> Document:
    """What the model is, and how far to trust it. `about_cases` follow the conclusion."""
    card, hazard = model.card, model.hazard
    own = _("Model for the grades {grades}", grades=listing(model.grades))
    title = _("Model for {hazard}", hazard=_(hazard.label)) if hazard.name else own
    subtitle = _(
        "Method {method}, learned from {count} cases in {file}",
        method=model.method,
        count=number(sum(card.counts), 0),
        file=card.source,
    )
    sections = [
        Section(_("Conclusion"), cards.conclusion(card, hazard)),
        *about_cases,
        *cards.sections(card, hazard),
        *_rules(model),
        Section(_("What it learned from"), _learned_from(model)),
        Section("", [Facts([(_("Fingerprint (SHA-256)"), card.fingerprint)])], terminal_only=True),
        closing(card.source, card.fingerprint),
    ]
    return Document(title, sections, subtitle)


def _rules(model: Model) -> list[Section]:
    found = rules.of_model(model)
    return [Section(_("Rules"), rules.blocks(*found))] if found else []


def _learned_from(model: Model) -> list[Block]:
    card, hazard = model.card, model.hazard
    counts = zip(hazard.grades, card.counts, strict=True)
    facts = [
        (_("Cases"), listing(f"{grade.title}: {count:,}" for grade, count in counts)),
        (_("Rows left out"), number(card.left_out, 0)),
        (_("Seed"), str(card.seed)),
    ]
    inputs = [
        [hazard.by_name[feature.name].title, _experience(feature)]
        for feature in model.variants[0].features
    ]
    blocks: list[Block] = [
        Grid([_("Indicator"), _("Seen in the cases")], inputs, _("The predictors")),
        Facts(facts),
    ]
    if reduced := model.variants[1:]:
        rows = [
            (listing(_brief(model, feature) for feature in each.features), each.card.scores)
            for each in reduced
        ]
        blocks.append(
            score_grid(rows, HEADLINE, _("Reduced models, for rows that lack an indicator"))
        )
    return blocks


def _brief(model: Model, feature: Feature) -> str:
    indicator = model.hazard.by_name[feature.name]
    return indicator.brief


def _experience(feature: Feature) -> str:
    if feature.categories:
        return listing(feature.categories)
    return _("{low} to {high}", low=measure(feature.low), high=measure(feature.high))
