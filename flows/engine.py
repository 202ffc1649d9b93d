"""`python -m flows.engine` is Prefect's engine, with this package's settings in force before Prefect loads.

Naming a command also spares each run the supervising process that a worker otherwise starts first.
"""

import runpy

if __name__ == "__main__":
    runpy.run_module("prefect.engine", run_name="__main__")
