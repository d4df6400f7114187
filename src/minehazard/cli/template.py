"""minehazard template"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minehazard.i18n import N_, _

Name = Annotated[str, Argument(metavar="HAZARD", help=N_("A hazard's name."))]
Out = Annotated[Path, Option("-o", "--out", metavar="FILE", help=N_("The .xlsx file to write."))]


def command(hazard: Name, out: Out) -> None:
    from minehazard.tables.template import template

    template(hazard, out)
    print(_("Wrote {file}", file=out))
