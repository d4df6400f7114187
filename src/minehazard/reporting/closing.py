"""The last section of every report: what it was made from, and by what."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from minehazard import __version__
from minehazard.hazards.base import Criterion
from minehazard.i18n import _, capital, listing
from minehazard.reporting.document import Block, Bullets, Facts, Paragraph, Section


def closing(
    source: str,
    fingerprint: str,
    facts: Sequence[tuple[str, str]] = (),
    sources: Sequence[str] = (),
) -> Section:
    """Name the input, its SHA-256 `fingerprint`, any further `facts` and the cited `sources`."""
    record = [
        (_("Input"), source),
        (_("Fingerprint (SHA-256)"), fingerprint),
        *facts,
        (_("Program"), f"minehazard {__version__}"),
        (_("Report made"), datetime.now().astimezone().strftime("%Y-%m-%d %H:%M UTC%z")),
    ]
    notice = _(
        "This report is decision support. It does not replace inspection, monitoring, "
        "the regulations or the judgement of the responsible engineer."
    )
    blocks: list[Block] = []
    if sources:
        blocks += [Paragraph(_("Sources:")), Bullets(list(dict.fromkeys(sources)))]
    blocks += [Facts([(label, value) for label, value in record if value]), Paragraph(notice)]
    return Section(_("Record and sources"), blocks, report_only=True)


def citations(criteria: Iterable[Criterion], known: Collection[str]) -> list[str]:
    """Each source of `criteria` after their names, but for the untranslated ones `known`."""
    cited: dict[str, list[str]] = {}
    for criterion in criteria:
        if criterion.citation not in known:
            cited.setdefault(criterion.citation, []).append(_(criterion.label))
    return [capital(_("{a}: {b}", a=listing(names), b=_(text))) for text, names in cited.items()]


def signatures() -> tuple[list[str], list[str]]:
    """The column and row headings of the place to sign."""
    columns = ["", _("Full name"), _("Signature"), _("Date")]
    return columns, [_("Prepared by"), _("Checked by"), _("Approved by")]
