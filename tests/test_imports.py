import subprocess
import sys

import pytest


def loaded_by(statement):
    script = f"import sys; before = set(sys.modules); {statement}; print(*set(sys.modules) - before)"
    names = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    return {name.partition(".")[0] for name in names.split()} - sys.stdlib_module_names


def test_the_package_loads_only_the_standard_library():
    assert loaded_by("import fuzzops") == {"fuzzops"}


def test_the_pytest_plugin_is_light():
    assert not loaded_by("import fuzzops.pytest_plugin") & {"numpy", "hypothesis", "rich"}


@pytest.mark.parametrize("name", ["torch", "paddle", "strategies"])
def test_the_driver_does_not_load(name):
    statement = (
        "import fuzzops.cli.fuzz as f, fuzzops.adapters.registry as r; r.adapters(); f.config.catalogue.ops()"
    )
    assert name not in loaded_by(statement)
