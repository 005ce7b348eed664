"""How the core's errors, warnings, notes and progress reach the user."""

import errno
import logging
import os
import re
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextvars import ContextVar

from . import _core

Progress = Callable[[str, float], object] | bool | None

QUIET_SECONDS = 1.0
#: True while prm-survey runs, whose users do give flags.
on_command_line = ContextVar("on_command_line", default=False)
_FLAG = re.compile(
    r"(?<![^ (])--([a-z][a-z-]*)(?: (free|cpu|cuda|both|graph|matrices|none|m|y|z)\b)?"
)
_KEYWORDS = {
    *_core.KEYWORDS,
    *("nodes_from", "waypoints", "size", "layer", "verify"),
    *("headroom", "fill", "unit", "height_unit", "up", "keep_strays", "band", "offset", "margin"),
}
_MISSING = (os.strerror(errno.ENOENT), "its folder does not exist")


class ArgumentError(ValueError, TypeError):
    """An argument or an option is wrong, in its value or its type."""


class InputError(ValueError):
    """A file, a map or a node cannot be used."""


class LimitError(ValueError):
    """The job is past a stated limit, or past the memory at hand."""


class PrmWarning(UserWarning):
    """The call went on, but perhaps not as it was meant."""


def in_keywords(message: str) -> str:
    """The messages of the core and of surveys name flags, such as --robot-radius."""

    def replace(flag: re.Match[str]) -> str:
        keyword = flag[1].replace("-", "_")
        if keyword not in _KEYWORDS:
            return flag[0]
        return f"{keyword}={flag[2]!r}" if flag[2] else f"`{keyword}`"

    return message if on_command_line.get() else _FLAG.sub(replace, message)


def exception(kind: str, message: str) -> Exception:
    """What the core raises for a failure."""
    message = in_keywords(message)
    if any(cause in message for cause in _MISSING):
        return FileNotFoundError(errno.ENOENT, message)
    types = {"usage": ArgumentError, "input": InputError, "limit": LimitError, "system": OSError}
    return types.get(kind, RuntimeError)(message)


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        level, frame = level + 1, frame.f_back
    warnings.warn(in_keywords(message), PrmWarning, stacklevel=level)


def _is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


class Listener:
    """Hears from one long call, on the thread that made it."""

    def __init__(self, progress: Progress) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise ArgumentError("progress must be True, False or a function of (stage, share done)")
        self._progress = progress
        self._started = time.monotonic()
        self._line = ""

    def attends(self) -> bool:
        """Whether its thread has to do meanwhile: to show progress, or to handle Ctrl-C."""
        return bool(self._progress) or threading.current_thread() is threading.main_thread()

    def note(self, message: str) -> None:
        log = logging.getLogger("prm")
        if log.isEnabledFor(logging.INFO):
            log.info("%s", in_keywords(message))

    def warn(self, message: str) -> None:
        self.close()
        warn(message)

    def progress(self, stage: str, share_done: float) -> None:
        if callable(self._progress):
            self._progress(stage, share_done)
        elif self._progress or (self._progress is None and self._is_slow() and _is_watched()):
            self._show(f"prm: {stage} {share_done:.0%}")

    def close(self) -> None:
        self._show("")

    def _is_slow(self) -> bool:
        return time.monotonic() - self._started > QUIET_SECONDS

    def _show(self, line: str) -> None:
        if line != self._line:
            text = line.ljust(len(self._line))
            print(f"\r{text}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._line = line
