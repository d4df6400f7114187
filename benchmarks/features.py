"""Every feature, through Python, the command and the page, on inputs made up for this run.

Python is timed with the libraries loaded, and the command from a cold start.
"""

import argparse
import compileall
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import made_up
import page
from timing import print_table, run, seconds

import minehazard as mh
from minehazard.reporting.assess import describe
from minehazard.reporting.output import write_report


@dataclass
class Feature:
    table: Callable
    sizes: tuple  # small, usual, and ten times usual
    python: Callable
    command: str  # FILE stands for the input.


def ranged(rows):
    sites = made_up.rockburst_sites(rows)
    return sites.assign(sigma_c=[f"{value:.0f}±15" for value in sites.sigma_c])


def features(folder):
    model = folder / "model.mhz"
    mh.train(made_up.rockburst_cases(300), hazard="rockburst").save(model)

    def assess(subject, table, suffix=".csv"):
        job = partial(mh.assess_file, subject, out=folder / f"out{suffix}")
        return Feature(table, (5, 500, 5000), job, f"assess {subject} FILE -o out{suffix}")

    def report(suffix):
        def job(source):
            write_report(describe(mh.assess_file("rockburst", source)), folder / f"out{suffix}")

        command = f"assess rockburst FILE --report out{suffix}"
        return Feature(made_up.rockburst_sites, (5, 500, 5000), job, command)

    def learn(name, more=""):
        job = partial(getattr(mh, name), hazard="rockburst")
        command = f"{name} FILE --hazard rockburst {more}"
        return Feature(made_up.rockburst_cases, (30, 300, 3000), job, command)

    study = partial(mh.study, "rockburst")
    return {
        "assess rockburst": assess("rockburst", made_up.rockburst_sites),
        "assess goaf": assess("goaf", made_up.goafs),
        "assess water-inrush": assess("water-inrush", made_up.boreholes),
        "assess, to a workbook": assess("rockburst", made_up.rockburst_sites, ".xlsx"),
        "assess, with ranges": assess("rockburst", ranged),
        "assess, trained model": assess(model, made_up.rockburst_sites),
        "assess, trained model, with ranges": assess(model, ranged),
        "HTML report": report(".html"),
        "Word report": report(".docx"),
        "check": learn("check"),
        "train": learn("train", "-o out.mhz"),
        "compare": learn("compare"),
        "select": learn("select"),
        "study rockburst": Feature(
            made_up.rockburst_cases, (30, 300, 3000), study, "study rockburst FILE"
        ),
        "forecast": Feature(made_up.events, (5000, 30_000, 300_000), mh.forecast, "forecast FILE"),
    }


def measure(name, feature, folder, on_page):
    source, times = folder / "in.csv", []
    places = {"FILE": source} | {
        word: folder / word for word in feature.command.split() if word.startswith("out.")
    }
    command = [
        sys.executable,
        "-m",
        "minehazard",
        *(places.get(w, w) for w in feature.command.split()),
    ]
    for size in feature.sizes:
        feature.table(size).to_csv(source, index=False)
        if not times:
            feature.python(source)
        python = seconds(partial(feature.python, source))
        times.append((python, run(*command)[0], on_page(name, source)))
    cells = (
        " / ".join(f"{t:.2g}" if t < 10 else f"{t:.0f}" for t in each) if all(each) else ""
        for each in zip(*times, strict=True)
    )
    return [name, " / ".join(f"{size:,}" for size in feature.sizes), *cells]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the features whose names hold this")
    only = parser.parse_args().only
    compileall.compile_dir(Path(mh.__file__).parent, quiet=1)  # as pip does
    with tempfile.TemporaryDirectory() as name, page.workbench() as visit:
        on_page = partial(page.time_feature, visit, model=Path(name, "model.mhz"))
        chosen = {k: v for k, v in features(Path(name)).items() if only in k}
        rows = (measure(*each, Path(name), on_page) for each in chosen.items())
        print_table(["Feature", "Rows", "Python, s", "Command, s", "Page, s"], rows)
