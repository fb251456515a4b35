"""How the program's errors, notices and progress reach a Python user."""

from __future__ import annotations

import inspect
import logging
import sys
import time
import warnings
from collections.abc import Iterable
from pathlib import Path

LOGGER = logging.getLogger("casemill")
PACKAGE = Path(__file__).parent
WARNING = "warning: "


class Error(Exception):
    """A failure, with the program's message."""

    __module__ = "casemill"


class LogWarning(UserWarning):
    """The figures may not be those that were meant."""

    __module__ = "casemill"


def warn(text: str) -> None:
    """Blames the user's line, so that the filters of `warnings` tell one call from another."""
    level, frame = 1, inspect.currentframe()
    while frame and Path(frame.f_code.co_filename).parent == PACKAGE:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, LogWarning, stacklevel=level)


def tell(notices: Iterable[str], warning_starts: tuple[str, ...] = (WARNING,)) -> None:
    for notice in notices:
        if notice.startswith(warning_starts):
            warn(notice.removeprefix(WARNING))
        else:
            LOGGER.info("%s", notice)


class Progress:
    """One line that is rewritten, in a terminal or a notebook. Elsewhere it is a log record now and then."""

    def __init__(self, quiet: bool) -> None:
        self.watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self.next = float("inf") if quiet else time.monotonic() + 1
        self.width = 0

    def is_due(self) -> bool:
        return time.monotonic() >= self.next

    def show(self, line: str) -> None:
        self.next = time.monotonic() + (0.2 if self.watched else 10)
        if self.watched:
            print(f"\r{line:{self.width}}", end="", file=sys.stderr, flush=True)
            self.width = len(line)
        else:
            LOGGER.info("%s", line)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)
