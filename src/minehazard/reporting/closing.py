"""The last section of every report: what it was made from, and by what."""

from collections.abc import Sequence
from datetime import datetime

from minehazard import __version__
from minehazard.i18n import _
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


def signatures() -> tuple[list[str], list[str]]:
    """The column and row headings of the place to sign."""
    columns = ["", _("Full name"), _("Signature"), _("Date")]
    return columns, [_("Prepared by"), _("Checked by"), _("Approved by")]
