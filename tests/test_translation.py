from pathlib import Path
from string import Formatter

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

import minehazard
from minehazard.i18n import _, language

PACKAGE = Path(minehazard.__file__).parent


def catalogue():
    with (PACKAGE / "locale/zh/LC_MESSAGES/minehazard.po").open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


def test_the_catalogue_holds_every_message_and_no_other():
    found = extract_from_dir(PACKAGE, keywords={"_": None, "N_": None})
    assert {message for _file, _line, message, *_rest in found} == set(catalogue())


def test_every_translation_is_compiled_and_keeps_its_placeholders():
    def placeholders(text):
        return {(name, form) for _text, name, form, _cast in Formatter().parse(text) if name}

    with language("zh"):
        for english, chinese in catalogue().items():
            assert _(english) == chinese != ""
            assert placeholders(english) == placeholders(chinese), english
