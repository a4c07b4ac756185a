import pytest

from fuzzops.oracles.symptoms import of_fault
from fuzzops.outcome import Fault


def raised(text):
    return of_fault(Fault("exception", "forward", text))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ValueError: got 3 (at /paddle/pad.cc:41)", "ValueError: got -12 (at /paddle/pad.cc:98)"),
        ("RuntimeError: kernel, a/b.main.cpp:43, index", "RuntimeError: kernel, c/d.main.cpp:7, index"),
        ("RuntimeError: shape [2, 3] of float16", "RuntimeError: shape [] of int64"),
        ("RuntimeError: \x1b[1mError\x1b[0m at 0x7f3a\n  File a", "RuntimeError: Error at 0x55\n  File b"),
    ],
)
def test_one_error_has_one_symptom(one, other):
    assert raised(one) == raised(other)


def test_different_errors_stay_apart():
    assert raised("ValueError: bad rank") != raised("ValueError: bad axis")
    wrapped = "BackendCompilerFailed: backend='inductor' raised:\n"
    assert raised(wrapped + "KeyError: a") != raised(wrapped + "TypeError: b")


def test_deaths():
    heap = Fault("death", "forward", "SIGABRT", "free(): invalid next size (fast)")
    assert of_fault(heap) == of_fault(Fault("death", "forward", "SIGSEGV"))
    check = Fault(
        "death", "forward", "SIGABRT", "F0101 12:00:01 77 shape.cpp:30] Check failed: index >= 0 (-1 vs. 0)"
    )
    assert of_fault(check) == "dies with SIGABRT: Check failed: index >= N (N vs. N)"
