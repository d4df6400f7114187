"""Translation. The language belongs to the running context, so each visitor has their own."""

import gettext
import locale
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")

_chosen: ContextVar[str | None] = ContextVar("language", default=None)


@cache
def _system_language() -> str:
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    folder = Path(__file__).with_name("locale")
    return gettext.translation("minehazard", folder, [code], fallback=code == "en")


def current_language() -> str:
    """The language in force: the one chosen with `language`, or else the system's."""
    return _chosen.get() or _system_language()


@contextmanager
def language(code: str | None) -> Iterator[None]:
    """Speak `code` ("en" or "zh") inside the block. None changes nothing."""
    if code is not None and code not in LANGUAGES:
        raise ValueError(f"language must be one of {LANGUAGES}, not {code!r}")
    token = _chosen.set(code or _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)


def _(message: str, /, **values: object) -> str:
    """Translate `message` and fill its `{placeholders}`."""
    text = _catalogue(current_language()).gettext(message) if message else ""
    return text.format(**values) if values else text


def N_(message: str) -> str:
    """Mark `message` for the catalogue. `_` translates it where it is shown."""
    return message


def translations(message: str) -> list[str]:
    """`message` in every language, for recognising it in a user's file."""
    return [_catalogue(code).gettext(message) for code in LANGUAGES] if message else []


def capital(text: str) -> str:
    """`text` as it starts a sentence or heads a column. Symbols such as σ keep their case."""
    return text[0].upper() + text[1:] if text[:1].isascii() and text else text


def listing(items: Iterable[object], most: int = 12) -> str:
    """Join `items` as the language does, naming at most `most` of them."""
    words = [str(item) for item in items]
    shown = ("、" if current_language() == "zh" else ", ").join(words[:most])
    if len(words) <= most:
        return shown
    return _("{items} and {count} more", items=shown, count=len(words) - most)


def sentences(parts: Iterable[str]) -> str:
    """Join whole sentences as the language does."""
    return ("" if current_language() == "zh" else " ").join(filter(None, parts))
