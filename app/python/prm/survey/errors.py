"""The package's errors. `convert` puts the survey's name before their messages."""

import warnings

from .._feedback import ArgumentError, InputError, LimitError, PrmWarning

__all__ = ["ArgumentError", "InputError", "LimitError", "warn"]


def warn(message: str) -> None:
    warnings.warn(message, PrmWarning, stacklevel=2)
