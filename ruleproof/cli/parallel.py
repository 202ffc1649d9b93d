"""Checking many texts on every core."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Text = TypeVar("Text")
Found = TypeVar("Found")

_FILES_FOR_A_CORE = 40
"""Fewer are checked in less time than it takes to start a process and pass their rows back."""
_MOST_CORES = 8
_AT_A_TIME = 10

_inherited: Callable[[Any], Any]


def check_each(check: Callable[[Text], Found], files: Sequence[Text]) -> list[Found]:
    """In order. Forked workers inherit the loaded rules; only Linux can fork safely."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if (workers := min(cores, _MOST_CORES, len(files) // _FILES_FOR_A_CORE)) < 2:
        return list(map(check, files))
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        pool = ProcessPoolExecutor(workers, get_context("fork"), _inherit, (check,))
    except (OSError, NotImplementedError):  # a sandbox without semaphores
        return list(map(check, files))
    with pool:  # the first is checked before they fork, so that they inherit what it compiles
        return [check(files[0]), *pool.map(_check, files[1:], chunksize=_AT_A_TIME)]


def _inherit(check: Callable[[Any], Any]) -> None:
    global _inherited
    _inherited = check
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """Or a check that is killed would leave its workers waiting, and its output open, for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _check(file: object) -> Any:
    return _inherited(file)
