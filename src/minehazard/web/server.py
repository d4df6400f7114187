"""Serving the workbench, to this computer alone."""

import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse
from nicegui import ui

from minehazard.errors import InputError
from minehazard.i18n import _, current_language
from minehazard.reporting.render import fonts
from minehazard.web.guard import Guard
from minehazard.web.page import Page

USUAL_PORT = 8765
_KEPT_SECONDS = 600  # A visit outlives a lost connection, such as a short sleep, by this long.


def serve(port: int | None = None, open_browser: bool = True) -> None:
    """Run the workbench until it is interrupted. Port 0 is any free one."""
    listener = _listen(port)
    port, language = listener.getsockname()[1], current_language()
    app = FastAPI(openapi_url=None)
    app.get("/font.ttf")(lambda: FileResponse(fonts.FILE))
    ui.page("/", response_timeout=60)(lambda: Page(language).open())
    ui.run_with(
        app,
        title="minehazard",
        favicon=Path(__file__).with_name("icon.svg").read_text("utf-8"),
        binding_refresh_interval=None,
        reconnect_timeout=_KEPT_SECONDS,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    address = f"http://127.0.0.1:{port}"
    print(
        _("The workbench is at {address} . Press Ctrl+C to stop it.", address=address), flush=True
    )
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(Guard(app, port), log_level="warning", timeout_graceful_shutdown=2)
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(0)
        raise InputError(_("Port {port} is not free. Choose another.", port=port)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
