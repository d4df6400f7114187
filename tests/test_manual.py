"""Every example in the manual runs, page by page, in the order given."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from minehazard.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    for kind, block in re.findall(
        r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
    ):
        if kind == "python":
            yield block
            continue
        for line in block.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words[:1] == ["minehazard"] and words[1] != "serve":
                yield words[1:]


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, request):
    shutil.copytree(ROOT / "examples", tmp_path / "work/examples")
    if "../shared" in str(list(examples(page))):
        shutil.copytree(request.getfixturevalue("shared"), tmp_path / "shared/data")
    monkeypatch.chdir(tmp_path / "work")
    names = {"__name__": "__main__"}
    for example in examples(page):
        if isinstance(example, str):
            exec(example, names)
        else:
            with pytest.raises(SystemExit) as stop:
                main(example)
            assert stop.value.code == 0, example


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
