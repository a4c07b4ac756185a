import platform
import signal
import subprocess
import sys

import pytest

from fuzzops.core.outcome import Fault
from fuzzops.core.stack import RawStack
from fuzzops.frames.telling import stack_of
from fuzzops.worker import crash_dump

pytestmark = pytest.mark.skipif(
    (platform.machine(), platform.libc_ver()[0]) != ("x86_64", "glibc"), reason="there is no native stack"
)

SCRIPT = """\
def kernel():
    {}

import ctypes, faulthandler, os, signal, sys, threading
from fuzzops.worker import crash_dump, rlimits
libc = ctypes.CDLL(None)
libc.malloc.restype = type("Pointer", (ctypes.c_void_p,), dict())
rlimits.die_quickly()
crash_dump.install(sys.argv[1])
kernel()
"""
IN_KERNEL = "mine.py:2 in kernel"


@pytest.fixture
def death(tmp_path):
    """Runs a statement in a process that has the handlers, as a worker does."""

    def run(statement, folder="."):
        script, dump = tmp_path / folder / "mine.py", tmp_path / "crash"
        script.parent.mkdir(exist_ok=True)
        script.write_text(SCRIPT.format(statement))
        done = subprocess.run([sys.executable, script, dump], capture_output=True, text=True, timeout=60)
        status, python, native = crash_dump.read(dump, done.returncode)
        assert status == done.returncode
        raw_stack = RawStack("numpy", python, native)
        return Fault("death", "forward", signal.Signals(-status).name, done.stderr, raw_stack=raw_stack)

    return run


@pytest.mark.parametrize("name", ["SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT"])
def test_a_signal_still_ends_the_process_and_nothing_is_printed(death, name):
    fault = death(f"signal.raise_signal(signal.{name})")
    assert (fault.text, fault.log, stack_of(fault).frame) == (name, "", IN_KERNEL)
    assert "raise (libc.so.6)" in stack_of(fault).native


def test_a_fault_without_the_gil_has_both_stacks_and_no_path_of_the_machine(death):
    stack = stack_of(death("libc.strlen(None)", folder="noyau é 核"))
    assert (stack.frame, stack.python) == (IN_KERNEL, (IN_KERNEL, "mine.py:10 in <module>"))
    assert "libc.so.6" in stack.native[0]
    assert any(line.startswith("ffi_call ") for line in stack.native)
    assert "/" not in "".join(stack.native)


def test_the_python_stack_is_that_of_the_thread_that_died(death):
    stack = stack_of(death("(thread := threading.Thread(target=lambda: os.abort())).start(); thread.join()"))
    assert stack.python == ("mine.py:2 in <lambda>",)


def test_an_uncaught_exception_has_its_thrower_in_a_library_that_was_loaded_late(death):
    fault = death("ctypes.CDLL('libstdc++.so.6')._ZSt19__throw_logic_errorPKc(b'no such axis')")
    assert stack_of(fault).frame == f"{IN_KERNEL} dies with SIGABRT: what[]: no such axis"
    assert any(line.startswith("__cxa_throw (libstdc++") for line in stack_of(fault).native)


def test_an_overflow_of_the_stack_is_recorded(death):
    fault = death("faulthandler._stack_overflow()")
    assert (fault.text, stack_of(fault).python[0]) == ("SIGSEGV", IN_KERNEL)
    assert len(fault.raw_stack.native) > 100


@pytest.mark.parametrize(
    "statement", ["block = libc.malloc(64); libc.free(block); libc.free(block)", "libc.free(16)"]
)
def test_a_death_in_the_allocator_has_a_stack_but_no_frame(death, statement):
    stack = stack_of(death(statement))
    assert (stack.frame, stack.python[0]) == ("", IN_KERNEL)


def test_a_jump_to_nowhere_still_dies_of_its_signal(death):
    assert death("ctypes.CFUNCTYPE(None)(8)()").text == "SIGSEGV"


@pytest.mark.parametrize(
    ("ending", "status"),
    [(-signal.SIGALRM, -signal.SIGFPE), (-signal.SIGSEGV, -signal.SIGFPE), (-signal.SIGKILL,) * 2, (1, 1)],
)
def test_a_handler_that_is_stuck_or_faults_does_not_change_the_signal(death, tmp_path, ending, status):
    death("signal.raise_signal(signal.SIGFPE)")
    assert crash_dump.read(tmp_path / "crash", ending).status == status
