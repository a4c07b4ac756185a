import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def benchmarks():
    return Path(__file__).resolve().parents[2] / "benchmarks"


@pytest.fixture(scope="session")
def script(benchmarks):
    """Runs a benchmark, which must succeed, and returns what it printed."""

    def run(name, *args):
        command = [sys.executable, benchmarks / f"{name}.py", *map(str, args)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
