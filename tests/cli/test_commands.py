import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from minehazard import hazards
from minehazard.cli import COMMANDS, main

EXAMPLES = Path(__file__).parents[2] / "examples"
SITES = "id,σθ,σc,Wet\n007,43,122,3.3\n[bold]8\x1b[2J,{stress},121,9\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, error = capsys.readouterr()
        return stop.value.code, " ".join((out + error).split())

    return run


@pytest.mark.parametrize(("stress", "code"), [(80, 0), (-80, 1), ("abc", 1)])
def test_exit_status_and_paths_with_chinese_and_spaces(run, stress, code):
    Path("东翼 测点.csv").write_text(SITES.format(stress=stress), "utf-8")
    status, said = run("assess", "rockburst", "东翼 测点.csv", "-o", "结果 1.csv")
    assert status == code
    assert "[bold]8" in said
    assert "\x1b" not in said
    assert ("Row 3, column “σθ”" in said) == bool(code)
    assert pd.read_csv("结果 1.csv").assessed_grade.notna().tolist() == [True, not code]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rockburst", "none.csv"], "no such file"),
        (["rockburst", "."], "."),
        (["rockburst", "empty.csv"], "empty.csv is empty"),
        (["goaf", "sites.csv"], "has no column for"),
        (["broken.mhz", "sites.csv"], "broken.mhz is damaged"),
        (["rockbursts", "sites.csv"], "no hazard “rockbursts”"),
        (["cavability", "sites.csv"], "minehazard template cavability"),
        (["seismic", "sites.csv"], "minehazard forecast"),
        (["rockburst", "sites.csv", "--set", "wet"], "NAME=VALUE"),
        (["rockburst", "sites.csv", "--set", "wet=9", "--set", "wet=1"], "two values"),
        (["rockburst", "sites.csv", "--report", "r.pdf"], ".html"),
        (["rockburst", "sites.csv", "--encoding", "klingon"], "klingon"),
        (["rockburst", "sites.csv", "--lang", "fr"], "en or zh"),
    ],
)
def test_nothing_done_is_status_2_and_one_message(run, arguments, message):
    Path("empty.csv").touch()
    Path("broken.mhz").write_text("not a zip")
    Path("sites.csv").write_text(SITES.format(stress=80), "utf-8")
    status, said = run("assess", *arguments, "-o", "out.csv")
    assert (status, said.count("Error:"), Path("out.csv").exists()) == (2, 1, False)
    assert message in said


@pytest.mark.parametrize("command", COMMANDS)
def test_help_in_chinese(run, command):
    status, said = run(command, "--help", "--lang=zh")
    assert status == 0
    assert "可选择语言" in said
    assert COMMANDS[command] not in said


@pytest.mark.parametrize("name", hazards.every())
def test_hazards_shows_indicators_and_sources(run, name):
    status, said = run("--lang", "zh", "hazards", name)
    assert (status, "来源" in said) == (0, True)
    assert all(indicator.name in said for indicator in hazards.get(name).indicators)


def test_assess_starts_without_the_heavy_libraries():
    script = (
        "import atexit, sys; from minehazard.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "assess", "rockburst", EXAMPLES / "tunnel.csv"]
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    loaded = subprocess.run(
        command, capture_output=True, check=True, text=True, env=ascii_only
    ).stderr.split()
    assert "pandas" in loaded
    assert not {"sklearn", "scipy", "matplotlib", "nicegui", "numba", "pint", "docx"} & {*loaded}


@pytest.mark.skipif(os.name == "nt", reason="signals differ on Windows")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_file(tmp_path, stop):
    (source := tmp_path / "long.csv").write_text("H,M\n" + "2.5,40\n" * 3_000_000)
    command = [
        sys.executable,
        "-m",
        "minehazard",
        "assess",
        "water-inrush",
        source,
        "-o",
        "out.csv",
    ]
    with subprocess.Popen(
        [*command, "--lang", "en"], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as job:
        while job.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".mine*")):
            time.sleep(0.01)
        job.send_signal(stop)
        assert job.stderr.read().startswith("Stopped.")
    assert list(tmp_path.iterdir()) == [source]
