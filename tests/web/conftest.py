import os
import re
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 90_000  # ms: the first tree has to be compiled, on a machine that may be busy
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`minehazard serve`, in an empty folder that it must leave empty."""
    folder = tmp_path_factory.mktemp("server")
    log = tmp_path_factory.mktemp("log") / "errors"
    variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
    command = [sys.executable, "-m", "minehazard", "serve", "--port=0", "--no-browser", "--lang=en"]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            cwd=folder,
            env=variables | {"TMPDIR": str(folder)},
        ) as process,
    ):
        address, port = re.search(
            r"(http://127\.0\.0\.1:(\d+))", process.stdout.readline()
        ).groups()
        yield SimpleNamespace(address=address, port=int(port))
        process.send_signal(signal.SIGTERM)
    assert "Traceback" not in log.read_text()
    assert list(folder.iterdir()) == []


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, server):
    """Opens a visitor's page. None may log an error, raise a dialog or ask another host."""
    faults, contexts = [], []

    def open_page():
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 900}))
        page, own = contexts[-1].new_page(), (f"{server.address}/", "data:", "blob:")
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(server.address)
        expect(page.locator(".verdict")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
