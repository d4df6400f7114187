"""The .mhz file: a zip of model.json and plain arrays. Opening one runs no code from it.

A model is a tree of dataclasses, stored field by field. Loading builds only the types that the
annotations name, and each of them checks its own values.
"""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from minehazard import __version__
from minehazard.arrays import Floats, Ints, Mask
from minehazard.errors import InputError
from minehazard.files import atomic_write, explain
from minehazard.i18n import _
from minehazard.predictors.base import Predictor, require
from minehazard.tables import limits

FORMAT = 1
_INDEX = "model.json"
_INDEX_MB = 20
_ARRAY_KINDS: dict[object, str] = {Floats: "f", Ints: "iu", Mask: "b"}
_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError, ImportError),
    *(EOFError, MemoryError, OSError, RuntimeError, SyntaxError, zipfile.BadZipFile, zlib.error),
)

T = TypeVar("T")


def write_archive(model: object, path: Path) -> None:
    """The same model always gives the same bytes."""
    arrays: list[np.ndarray] = []
    index = {"format": FORMAT, "written_by": __version__, "model": _encode(model, arrays)}
    members = {_INDEX: json.dumps(index, ensure_ascii=False, allow_nan=False, indent=1).encode()}
    for number, array in enumerate(arrays):
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"{number}.npy"] = buffer.getvalue()
    _check_size(path, {name: len(content) for name, content in members.items()})
    with atomic_write(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)


def read_archive(path: Path, kind: type[T]) -> T:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(
            _("{file} cannot be read: {cause}", file=path, cause=explain(error))
        ) from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            _check_size(path, {member.filename: member.file_size for member in archive.infolist()})
            index = json.loads(archive.read(_INDEX))
            if index["format"] > FORMAT:
                raise InputError(
                    _("{file} was saved by a newer minehazard. Upgrade to open it.", file=path)
                )
            require(index["format"] == FORMAT, "format")
            return _Decoder(archive).decode(index["model"], kind)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            _(
                "{file} is damaged, or is not a minehazard model ({detail}).",
                file=path,
                detail=str(error)[:80],
            )
        ) from error


def _check_size(path: Path, sizes: Mapping[str, int]) -> None:
    limits.enforce(path, sum(sizes.values()) / 1e6, limits.EXPANDED_MB, _("MB once unpacked"))
    limits.enforce(path, sizes.get(_INDEX, 0) / 1e6, _INDEX_MB, _("MB once unpacked"))


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return f"{len(arrays) - 1}.npy"
    if is_dataclass(value):
        stored = {f.name: _encode(getattr(value, f.name), arrays) for f in fields(value) if f.init}
        return {"kind": value.kind, **stored} if isinstance(value, Predictor) else stored
    if isinstance(value, Mapping):
        return {name: _encode(item, arrays) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


class _Decoder:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._unread = set(archive.namelist())  # Once each, so that the size limit holds.

    def decode(self, stored: Any, hint: Any) -> Any:
        origin, parts = get_origin(hint), get_args(hint)
        if hint in _ARRAY_KINDS:
            return self._array(stored, _ARRAY_KINDS[hint])
        if origin in (Union, UnionType):
            (other,) = set(parts) - {NoneType}
            return None if stored is None else self.decode(stored, other)
        if origin in (dict, Mapping):
            return {name: self.decode(item, parts[1]) for name, item in stored.items()}
        if origin in (tuple, list, Sequence):
            require(isinstance(stored, list), "list")
            hints = parts if origin is tuple and ... not in parts else parts[:1] * len(stored)
            items = [self.decode(item, each) for item, each in zip(stored, hints, strict=True)]
            return items if origin is list else tuple(items)
        if hasattr(hint, "_fields"):  # A named tuple.
            return hint(*self.decode(stored, tuple[*get_type_hints(hint).values()]))  # type: ignore[misc]
        if origin is Literal:
            require(stored in parts, "choice")
            return stored
        if hint is float:
            require(type(stored) in (int, float) or stored in ("nan", "inf", "-inf"), "number")
            return float(stored)
        if hint in (int, str, bool):
            require(type(stored) is hint, hint.__name__)
            return stored
        return self._dataclass(dict(stored), hint)

    def _array(self, name: str, kinds: str) -> np.ndarray:
        self._unread.remove(name)
        with self._archive.open(name) as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
        require(array.dtype.kind in kinds and array.dtype.isnative, name)
        return np.asarray(array, np.float64 if kinds == "f" else None, order="C")

    def _dataclass(self, stored: dict[str, Any], cls: type) -> Any:
        if issubclass(cls, Predictor):
            kind = stored.pop("kind")
            require(kind.isidentifier(), "kind")
            module = vars(import_module(f"minehazard.predictors.{kind}"))
            subclasses = (c for c in module.values() if isinstance(c, type) and issubclass(c, cls))
            (cls,) = (c for c in subclasses if vars(c).get("kind") == kind)
        hints = get_type_hints(cls)
        return cls(**{name: self.decode(item, hints[name]) for name, item in stored.items()})
