"""The benchmarks are too slow for CI, so a moved name would break them unseen."""

import importlib
import pkgutil

import benchmarks


def test_every_benchmark_can_be_imported():
    names = [module.name for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")]
    assert "benchmarks.guides.__main__" in names
    for name in names:
        importlib.import_module(name)
