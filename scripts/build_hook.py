"""Compile the Chinese catalogue: at build time through Hatch, or as a script."""

from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CATALOGUE = Path(__file__).parents[1] / "src/minehazard/locale/zh/LC_MESSAGES/minehazard.po"


def compile_catalogue():
    with CATALOGUE.open("rb") as source, CATALOGUE.with_suffix(".mo").open("wb") as target:
        write_mo(target, read_po(source))


class CompileCatalogue(BuildHookInterface):
    def initialize(self, version, build_data):
        compile_catalogue()


if __name__ == "__main__":
    compile_catalogue()
