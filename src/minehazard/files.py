"""Writing files whole or not at all, and never over an input."""

import errno
import os
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from minehazard.errors import InputError
from minehazard.i18n import _, listing

StrPath = str | os.PathLike[str]


def check_output(path: StrPath, suffixes: Collection[str], *others: object) -> Path:
    """Refuse, before any work, an output that cannot be written or is one of `others`."""
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(
            _(
                "{file}: the name must end in one of {endings}.",
                file=path,
                endings=listing(suffixes),
            )
        )
    if not path.parent.is_dir():
        raise InputError(_("{file}: there is no such folder.", file=path.parent))
    for other in others:
        if isinstance(other, str | os.PathLike) and _same_file(path, Path(other)):
            raise InputError(
                _("{file} is an input of this job. Give the output another name.", file=path)
            )
    return path


def _same_file(a: Path, b: Path) -> bool:
    return a.exists() and b.exists() and a.samefile(b)


@contextmanager
def atomic_write(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block succeeds."""
    path = Path(path)
    scratch = path.with_name(f".minehazard-{secrets.token_hex(6)}{path.suffix}")
    try:
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise InputError(
            _("{file} was not written: {cause}", file=path, cause=explain(error))
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def explain(error: OSError) -> str:
    """The cause of a failed read or write, in the user's terms."""
    if isinstance(error, PermissionError):
        return _(
            "access is denied. If it is open in Excel, WPS or Word, close it; "
            "otherwise use another folder."
        )
    causes = {
        errno.ENOSPC: _("the disk is full."),
        errno.ENOENT: _("there is no such file or folder."),
        errno.EISDIR: _("it is a folder."),
        errno.EROFS: _("the disk is read-only."),
    }
    return causes.get(error.errno or 0, f"{error.strerror or error}.")
