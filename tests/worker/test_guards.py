"""Guard pages and canaries, against a C kernel that strays by one element and is otherwise right."""

import mmap
import subprocess
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters.template import Code, render
from fuzzops.checks.registry import CHECKS
from fuzzops.core import dtypes, guards, probes
from fuzzops.core.documents import Damaged
from fuzzops.core.tensor import Tensor
from fuzzops.corpus import case_format
from fuzzops.execute.executor import Executor
from fuzzops.worker.guard_pool import GuardPool

C_SOURCE = """
void negate(const float *x, float *y, long n, long read_at, long write_at) {
    for (long i = 0; i < n; i++) y[i] = -x[i];
    (void)((volatile const float *)x)[read_at];
    ((volatile float *)y)[write_at] = y[write_at < n && write_at >= 0 ? write_at : 0];
}
"""
KERNELS = """
import ctypes
library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "negate.so"))
library.negate.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_long] * 3
negation = kernel(like="neg", dtypes=["float32"], contiguous=True)

def negated(x, out, read_at, write_at):
    y = np.empty_like(x) if out is None else out
    if x.size:
        stray = (0, 0) if "MENDED" in os.environ else (read_at, write_at)
        library.negate(x.ctypes.data, y.ctypes.data, x.size, *stray)
    return y

@negation
def reads_after(x):
    return negated(x, None, x.size, 0)

@negation
def reads_before(x):
    return negated(x, None, -1, 0)

@negation
def always_faults(x):
    return negated(x, None, 2**45, 0)

@negation
def writes_after(x, out=None):
    # Only into memory that the caller owns, so that the test does not depend on the heap.
    is_view = out is not None and out is not x and isinstance(getattr(out.base, "base", None), np.ndarray)
    return negated(x, out, 0, x.size if is_view else 0)
"""


@pytest.fixture(scope="module")
def strays(module_project):
    module_project.write("negate.c", C_SOURCE)
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-o", "negate.so", "negate.c"], cwd=module_project.folder, check=True
    )
    module_project.kernels(KERNELS)
    return module_project


@pytest.mark.parametrize(
    ("kernel", "check", "guard", "symptom"),
    [
        ("reads_after", "forward", guards.PAGE_AFTER, "dies of an invalid memory access"),
        ("reads_before", "forward", guards.PAGE_BEFORE, "dies of an invalid memory access"),
        pytest.param(
            "always_faults", "forward", None, "dies of an invalid memory access", marks=pytest.mark.slow
        ),
        ("writes_after", "variants", guards.CANARIES, "writes outside its view with out="),
    ],
)
def test_a_stray_access_is_found_and_reproduced(strays, monkeypatch, kernel, check, guard, symptom):
    options = f"--target mine.py::{kernel} --corpus {kernel}"
    (finding,) = strays.fuzz(f"{options} --check {check}", cases=60)["findings"]
    assert finding["title"] == f"neg {symptom}" + (f" ({guard})" if guard else "")
    assert strays.entry(finding)["case"].get("guard") == guard
    assert strays.reproduce(finding).returncode == (1 if guard == guards.CANARIES else -11)
    if guard == guards.PAGE_AFTER:
        assert strays("replay", "--strict", *options.split()).returncode == 0
    monkeypatch.setitem(strays.variables, "MENDED", "1")
    assert strays.reproduce(finding).returncode == 0


@pytest.mark.parametrize("name", ["numpy", "torch", "paddle", "oneflow"])
def test_a_guard_changes_no_verdict_on_a_right_call(live_target, call, name):
    real = live_target(name)
    cases = [call("flip", of=dtype, x=[[1, 0, 1]], dims=(1,)) for dtype in real.adapter.dtypes]
    view = Tensor("float32", np.ones((2, 2), "float32"), (1, 3), 1, requires_grad=True)
    cases.append(call("neg", x=view, upstream=(1, 2)))
    cases += [call("abs", x=[-1, 2], probe=probe) for probe in (probes.OUT, probes.IN_PLACE)]
    cases += [call("abs", x=np.zeros((2, 0)), probe=probe) for probe in (probes.OUT, probes.IN_PLACE)]
    with closing(Executor([real], CHECKS)) as executor:
        for case in cases:
            verdicts = [
                executor.examine(replace(case, guard=g), real.target).verdict for g in ("", *guards.ALL)
            ]
            assert len({verdict.status for verdict in verdicts}) == 1, (case.op, case.args, verdicts)


@pytest.mark.parametrize("name", ["numpy", "torch", "paddle", "oneflow"])
def test_a_framework_shares_the_guarded_memory(live_target, call, tmp_path, name):
    real = live_target(name)
    adapter = real.adapter
    lines = [
        "import numpy as np",
        adapter.imports,
        "def keep(array):",
        "    kept[:] = [array]",
        "    return array",
    ]
    lines.append("kept = []")
    # A float8 tensor gets no guard.
    for dtype in {*adapter.dtypes} - {*dtypes.FLOAT8} - ({"bfloat16"} if name == "oneflow" else set()):
        array = Code(f"np.ones(2, {dtypes.NUMPY_DTYPES[dtype].name!r})")
        lines += [
            "tensor = "
            + render(adapter.wrap_on("cpu"), {"array": array, "dtype": dtype, "guarded": Code("keep")}),
            "kept[0][1] = 0",
            f"assert {render(adapter.dtype_name, {})} == {dtype!r}",
            f"assert {render(adapter.download, {'dtype': dtype})}.tolist() == [1, 0], {dtype!r}",
        ]
    with closing(Executor([real], CHECKS)) as executor:
        worker = executor.workers[real.target].worker("abs")
        assert worker.run_script(call("abs", x=[1]), "\n".join(lines), tmp_path / "shares.py", 5) == (
            "exit",
            0,
        )


def test_a_mapping_is_used_again_only_once_it_is_free():
    pool = GuardPool()
    kept = pool.guarded(np.ones(3), at_end=True)[1:]
    other = pool.guarded(np.full(mmap.PAGESIZE // 16, 2.0), at_end=True)
    assert kept.tolist() == [1, 1]
    end = other.ctypes.data + other.nbytes
    del other
    again = pool.guarded(np.ones(1), at_end=True)
    assert (again.ctypes.data + 8, end % mmap.PAGESIZE) == (end, 0)
    assert np.lib.stride_tricks.as_strided(again, (2,), (-8,)).tolist() == [1, 0]


def test_an_unknown_guard_is_damage(call, tmp_path):
    document = case_format.encode(replace(call("abs", x=[1]), guard=guards.PAGE_BEFORE), {})
    assert case_format.decode(document, tmp_path).guard == guards.PAGE_BEFORE
    with pytest.raises(Damaged, match='"guard" must be one of'):
        case_format.decode(document | {"guard": "moat"}, tmp_path)
