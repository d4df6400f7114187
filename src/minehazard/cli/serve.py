"""minehazard serve"""

from typing import Annotated

from typer import Option

from minehazard.i18n import N_

Port = Annotated[
    int | None, Option(metavar="N", help=N_("The port; by default 8765, or any free one."))
]
NoBrowser = Annotated[bool, Option("--no-browser", help=N_("Do not open a browser."))]


def command(port: Port = None, no_browser: NoBrowser = False) -> None:
    from minehazard.web.server import serve

    serve(port, open_browser=not no_browser)
