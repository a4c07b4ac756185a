import subprocess
import sys
from pathlib import Path

import pytest


def loaded_by(statement):
    script = f"import sys; before = set(sys.modules); {statement}; print(*set(sys.modules) - before)"
    names = subprocess.run(
        [sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True
    ).stdout
    return {name.partition(".")[0] for name in names.split()} - sys.stdlib_module_names


def test_the_package_loads_only_the_standard_library():
    assert loaded_by("import fuzzops") == {"fuzzops"}


def test_the_pytest_plugin_is_light():
    assert not loaded_by("import fuzzops.pytest_plugin") & {"numpy", "hypothesis", "rich"}


@pytest.mark.parametrize("name", ["torch", "paddle", "strategies"])
def test_the_driver_does_not_load(name):
    statement = "import fuzzops.cli.fuzz, fuzzops.cli.ops as o; o.registry.adapters(); o.catalogue.ops()"
    assert name not in loaded_by(statement)


def test_a_checkout_runs_in_place():
    command = [sys.executable, "-m", "fuzzops", "ops"]
    done = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, text=True)
    assert (done.returncode, "masked_fill" in done.stdout) == (0, True)
