"""What one open page knows. Nothing of it is shared with another."""

import inspect
import os
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from minehazard import hazards
from minehazard.hazards.base import Hazard
from minehazard.i18n import language
from minehazard.models.model import Model
from minehazard.workflows.grading.plan import Subject


class Visit:
    def __init__(self, language: str) -> None:
        self.language = language
        self.models: dict[str, Model] = {}  # By file name, which no hazard's name is like.
        self.choice = next(iter(hazards.every()))
        self.closed = False
        self._scratch = TemporaryDirectory(prefix="minehazard-", ignore_cleanup_errors=True)

    @property
    def subject(self) -> Subject:
        return self.models.get(self.choice, self.choice)

    @property
    def hazard(self) -> Hazard:
        model = self.models.get(self.choice)
        return model.hazard if model else hazards.get(self.choice)

    def handler(self, action: Callable[..., Any]) -> Callable[[Any], Awaitable[None]]:
        """`action` as an event handler that speaks this visit's language, in its threads too."""
        takes_event = bool(inspect.signature(action).parameters)

        async def handle(event: Any) -> None:
            with language(self.language):
                if inspect.isawaitable(result := action(event) if takes_event else action()):
                    await result

        return handle

    def path(self, name: str) -> Path:
        """A place for a file with much this name. It goes when the visit does."""
        safe = re.sub(r"[^\w .()（）-]", "_", name)[-80:].strip(". ")
        return Path(mkdtemp(dir=self._scratch.name), safe or "table")

    def plain(self, message: object) -> str:
        """`message` without the scratch folder in its file names."""
        return re.sub(re.escape(self._scratch.name + os.sep) + r"\w+.", "", str(message))

    def close(self) -> None:
        self.closed = True
        self._scratch.cleanup()
