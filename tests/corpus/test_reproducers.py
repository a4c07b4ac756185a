"""A reproducer, in an interpreter of its own, shows its bug and tells it from the fix."""

import signal

import numpy as np
import pytest

from fuzzops.checks.compare import compare
from fuzzops.core.tensor import Tensor
from fuzzops.corpus.script_values import compared
from fuzzops.reference.ball import Ball


def only_finding(project, options=""):
    (finding,) = project.fuzz(f"--target mine.py --check forward {options}", cases=100)["findings"]
    return finding


def test_a_small_error_is_printed_with_enough_digits(project):
    project.kernels("""
        @kernel(like="neg", dtypes="float64")
        def neg(x):
            return -x * (1 + 2.0**-40)
    """)
    done = project.reproduce(only_finding(project))
    expected, actual = (line.split(":")[1].strip() for line in done.stdout.splitlines())
    assert (done.returncode, expected.strip("[]0."), actual.strip("[]")) == (1, "-1", "-1.0000000000009095")


def test_the_rounding_of_a_bound_does_not_let_a_near_miss_pass():
    expected, actual = Ball([1.0], "float64", 1.2341e-6), Tensor("float64", np.array([1 + 1.2345e-6]))
    *lines, _ = compared(compare(0, expected, actual))
    exec("\n".join(lines), names := {"np": np, "actual": actual.values})
    assert names["right"].tolist() == [False]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("libc.exit(0)", 1),
        # Paddle's handler of this signal allocates, and then waits for ever.
        ("os.write(2, b'free(): invalid pointer'), libc.abort()", -signal.SIGABRT),
    ],
    ids=["exit", "heap"],
)
def test_the_end_of_the_process_is_a_failure_until_it_is_mended(project, fault, status):
    text = """
        import ctypes, signal
        libc = ctypes.CDLL(None)
        libc.signal(signal.SIGABRT, libc._exit)

        @kernel(like="neg", dtypes="float32")
        def neg(x):
            {}
            return -x
    """
    project.kernels(text.format(fault))
    finding = only_finding(project)
    assert project.reproduce(finding).returncode == status
    project.kernels(text.format(""))
    done = project.reproduce(finding)
    assert (done.returncode, "actual: " in done.stdout) == (0, True)
