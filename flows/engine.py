"""`python -m flows.engine` is Prefect's engine, with telemetry turned off first.

Every work pool that `up` has made stores this command, and a run that is suspended there resumes through it.
So this module must keep its name. It also spares each run the supervising process that a worker would start first.
"""

import runpy

if __name__ == "__main__":
    runpy.run_module("prefect.engine", run_name="__main__")
