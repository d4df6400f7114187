"""How long work reports back."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Hears (done, total) in the caller's thread, and may raise to cancel the rest."""
