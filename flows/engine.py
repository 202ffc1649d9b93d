"""`python -m flows.engine` is Prefect's engine, in a copy of the standby if there is one.

Naming a command also spares each run the supervising process that a worker otherwise starts first.
"""

import runpy
import warnings

from flows import standby


def run() -> None:
    warnings.filterwarnings("ignore", module="runpy")  # that the standby has imported it already
    runpy.run_module("prefect.engine", run_name="__main__")


if __name__ == "__main__":
    from flows import engine  # by a name that another process can import

    standby.call(engine.run)
