"""Compile the message catalogues: at build time through Hatch, or as a script."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = Path(__file__).parents[1] / "src/minehazard/locale/zh/LC_MESSAGES"


def compile_catalogues():
    merged = Catalog(locale="zh")
    for path in sorted(FOLDER.glob("*.po")):
        with path.open("rb") as file:
            for message in read_po(file):
                if message.id and message.string and message.id not in merged:
                    merged.add(message.id, message.string)
    partial = FOLDER / "minehazard.partial.mo"
    with partial.open("wb") as file:
        write_mo(file, merged)
    partial.replace(FOLDER / "minehazard.mo")


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version, build_data):
        compile_catalogues()


if __name__ == "__main__":
    compile_catalogues()
