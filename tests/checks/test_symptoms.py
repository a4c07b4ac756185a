import pytest

from fuzzops.checks.symptoms import Symptom, current, of_fault, parse, ran_out_of_memory, was_killed
from fuzzops.core.outcome import Fault
from fuzzops.corpus import shipped


def raised(text):
    return of_fault(Fault("exception", "forward", text))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ValueError: got 3 (at /paddle/pad.cc:41)", "ValueError: got -12 (at /paddle/pad.cc:98)"),
        ("RuntimeError: kernel, a/b.main.cpp:43, index", "RuntimeError: kernel, c/d.main.cpp:7, index"),
        ("RuntimeError: shape [2, 3] of float16", "RuntimeError: shape [] of int64"),
        ("RuntimeError: \x1b[1mError\x1b[0m at 0x7f3a\n  File a", "RuntimeError: Error at 0x55\n  File b"),
        (
            "OSError: cannot open '/tmp/tmpab_3xk9z/k.so' now",
            "OSError: cannot open '/tmp/build-qzx/k.so' now",
        ),
        ("OSError: no cache/tmpk3_x9a1z.cubin", "OSError: no cache/tmpzzqabcde.cubin"),
        ("ValueError: <Plan at 0x7F3A5C00E010>", "ValueError: <Plan at 0x55d0c0ffee00>"),
        ("RuntimeError: in op_name: reshape1 input", "RuntimeError: in op_name: reshape396 input"),
        ("KeyError: pending symbols {u1, u2} not in", "KeyError: pending symbols {u2, u1} not in"),
        ("ValueError: buffer 7f3a5c00e010 is busy", "ValueError: buffer 55d0c0ffee00 is busy"),
        (
            "KeyError: job 0f8fad5b-d9cb-469f-a165-70867728950e",
            "KeyError: job 7c9e6679-7425-40de-944b-e07fc1f90ae7",
        ),
    ],
)
def test_one_error_has_one_symptom(one, other):
    assert raised(one) == raised(other)


def test_different_errors_stay_apart():
    assert raised("ValueError: bad rank") != raised("ValueError: bad axis")
    wrapped = "BackendCompilerFailed: backend='inductor' raised:\n"
    assert raised(wrapped + "KeyError: a") != raised(wrapped + "TypeError: b")


def test_a_path_in_the_sources_tells_errors_apart():
    assert raised("RuntimeError: failed in /src/pad.cc") != raised("RuntimeError: failed in /src/conv.cc")


def test_a_stored_symptom_with_a_temporary_path_is_read_in_today_s_words():
    text = "OSError: cannot open /tmp/cache/k.so"
    assert current(f"raises {text}", text) == raised(text) == "raises OSError: cannot open N"
    assert current("raises OSError: got N", "OSError: got 3") == "raises OSError: got N"


@pytest.mark.parametrize(
    ("ending", "killed"), [("SIGKILL", True), ("SIGTERM", True), ("SIGSEGV", False), ("exit status 9", False)]
)
def test_a_kill_from_outside_is_not_the_op_s_crash(ending, killed):
    fault = Fault("death", "forward", ending)
    assert was_killed(fault) == ran_out_of_memory(fault) == killed


def test_a_rare_wrong_value_is_one_symptom_under_every_check():
    texts = ("gives a wrong result", "gives a result that varies", "gives a wrong secondary result with out=")
    assert len({parse(text).of_any_check() for text in texts}) == 1
    assert (
        parse("gives a gradient that varies").of_any_check() != parse("gives a wrong result").of_any_check()
    )


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("gives a wrong result", Symptom("wrong")),
        ("gives a wrong secondary result with out=", Symptom("wrong", "secondary result", form="with out=")),
        ("gives a gradient of the wrong shape", Symptom("wrong", "gradient", "shape")),
        ("gives the wrong number of results in place", Symptom("wrong", aspect="number", form="in place")),
        ("gives a different gradient", Symptom("different", "gradient")),
        ("gives a result of a different dtype", Symptom("different", aspect="dtype")),
        ("gives a different number of results", Symptom("different", aspect="number")),
        ("gives a result that varies past its bound", Symptom("varies", form="past its bound")),
        ("raises KeyError: no gradient: N", Symptom("raises", name="KeyError", message="no gradient: N")),
        ("dies with exit status 1", Symptom("dies", name="exit status 1")),
        ("writes outside its view with out=", Symptom("writes", name="outside its view", form="with out=")),
        ("changes an input", Symptom("other", name="changes an input")),
        ("gives a wrong answer", Symptom("other", name="gives a wrong answer")),
    ],
)
def test_a_symptom_is_read_as_a_record_and_prints_as_it_was(text, record):
    assert (parse(text), str(record)) == (record, text)


def test_every_shipped_symptom_prints_as_it_is_stored():
    stored = {heading.symptom for heading in shipped.corpus().headings(print)}
    assert {str(parse(text)) for text in stored} == stored != set()


def test_deaths():
    heap = Fault("death", "forward", "SIGABRT", "free(): invalid next size (fast)")
    assert of_fault(heap) == of_fault(Fault("death", "forward", "SIGSEGV"))
    check = Fault(
        "death", "forward", "SIGABRT", "F0101 12:00:01 77 shape.cpp:30] Check failed: index >= 0 (-1 vs. 0)"
    )
    assert of_fault(check) == "dies with SIGABRT: Check failed: index >= N (N vs. N)"
