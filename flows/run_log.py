"""What a run's log says of an error that the user can mend, and of a wait."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from prefect import get_run_logger
from prefect.client.schemas.objects import State
from prefect.exceptions import CancelledRun, FailedRun
from prefect.states import Failed

from rule_pool.system.errors import RuleproofError


def failed(message: object) -> State[Any]:
    get_run_logger().error("%s", message)
    return Failed(message=str(message))


@contextmanager
def warnings_logged(mask: Callable[[str], str]) -> Iterator[None]:
    """Copy ours to the run's log. Prefect's own way loses those from a thread, where models are asked."""
    run_log = get_run_logger()

    class Copying(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            run_log.warning("%s", mask(record.getMessage()))

    logging.getLogger("ruleproof").addHandler(handler := Copying(logging.WARNING))
    try:
        yield
    finally:
        logging.getLogger("ruleproof").removeHandler(handler)


def _is_news(record: logging.LogRecord) -> bool:
    """The engine would log a traceback for the state that a flow returns, and for an error that `failed` reports."""
    return not (record.exc_info and isinstance(record.exc_info[1], FailedRun | CancelledRun | RuleproofError))


logging.getLogger("prefect.flow_runs").addFilter(_is_news)
logging.getLogger("prefect.task_runs").addFilter(_is_news)
