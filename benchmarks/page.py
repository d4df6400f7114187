"""The workbench in Chromium: from a change or an upload to its result on the screen."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import made_up
from playwright.sync_api import sync_playwright
from timing import print_table, seconds

# Types into the first box, and gives the milliseconds until the reasons have changed.
KEYSTROKE = """text => new Promise(done => {
  const box = document.querySelector(".pane input"), start = performance.now();
  new MutationObserver((_changes, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  }).observe(document.querySelector(".pane .report").parentNode, {childList: true});
  box.value = text;
  box.dispatchEvent(new Event("input", {bubbles: true}));
})"""
GRID, REPORT = '[row-index="0"] [col-id="assessed_grade"]', ".q-tab-panel .report"
# For each feature: the hazard, the tab, a button, and what shows that it is done.
STEPS = {
    "assess rockburst": ("Rockburst", "A table", None, GRID),
    "assess goaf": ("Goaf collapse", "A table", None, GRID),
    "assess water-inrush": ("Floor water inrush", "A table", None, GRID),
    "assess, to a workbook": ("Rockburst", "A table", "Workbook", None),
    "assess, with ranges": ("Rockburst", "A table", None, GRID),
    "assess, trained model": (None, "A table", None, GRID),
    "assess, trained model, with ranges": (None, "A table", None, GRID),
    "HTML report": ("Rockburst", "A table", "HTML report", None),
    "Word report": ("Rockburst", "A table", "Word report", None),
    "check": ("Rockburst", "Learn from cases", "Check the cases", REPORT),
    "train": ("Rockburst", "Learn from cases", "Train a model", REPORT),
    "compare": ("Rockburst", "Learn from cases", "Compare methods", REPORT),
    "select": ("Rockburst", "Learn from cases", "Rank the indicators", REPORT),
    "forecast": ("Rockburst", "Seismic forecast", None, REPORT),
}


@contextmanager
def workbench():
    """Yields a function that opens a fresh visit."""
    command = [sys.executable, "-m", "minehazard", "serve", "--port=0", "--no-browser", "--lang=en"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            browser = driver.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            page = browser.new_page()
            page.set_default_timeout(600_000)

            def visit():
                page.goto(address)
                page.wait_for_selector(".pane .report")
                return page

            yield visit
        finally:
            server.terminate()


def time_feature(visit, name, source, model=None):
    """Seconds from handing over the file to the result. None where the page lacks the feature."""
    if name not in STEPS:
        return None
    (hazard, tab, button, done), page = STEPS[name], visit()
    if hazard:
        page.locator(".subject").click()
        page.get_by_role("option", name=hazard).click()
    else:
        page.locator(".drop.small input").set_input_files(model)
    page.wait_for_timeout(1000)
    page.get_by_role("tab", name=tab).click()
    page.wait_for_selector(".q-tab-panel .drop")

    def work():
        page.locator(".q-tab-panel input[type=file]").set_input_files(source)
        press = page.get_by_role("button", name=button or "", exact=True).click
        if not done:
            with page.expect_download():
                return press()
        if button:
            press()
        return page.wait_for_function("css => document.querySelector(css)", arg=done)

    taken = seconds(work)
    if done != REPORT:  # Let the charts be drawn, so that they do not slow what is timed next.
        page.wait_for_selector(".report img")
    return taken


if __name__ == "__main__":
    with workbench() as visit, tempfile.TemporaryDirectory() as folder:
        keystroke = partial(visit().evaluate, KEYSTROKE)
        changes = [keystroke(str(stress)) for stress in range(20, 140, 3)]
        uploads = []
        for _repeat in range(5):
            made_up.rockburst_sites(500).to_excel(source := Path(folder, "sites.xlsx"), index=False)
            uploads.append(1000 * time_feature(visit, "assess rockburst", source))
        rows = [
            [title, f"{statistics.median(times):.0f}", f"{max(times):.0f}"]
            for title, times in [
                ("A change to one site", changes),
                ("A workbook of 500 rows", uploads),
            ]
        ]
        print_table(["On the page", "Median, ms", "Slowest, ms"], rows)
