"""Canaries around each tensor, on the planted library's make-believe GPU and on users' torch kernels."""

from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters import jax, paddle, torch
from fuzzops.checks.registry import CHECKS
from fuzzops.core import guards, probes
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor

STRAYING = """
import ctypes, os
import torch
import fuzzops

negation = fuzzops.kernel(like="neg", framework="torch", dtypes=["float32"], contiguous=True)

def negated(x, strays=True):
    y = torch.empty_like(x).copy_(-x.detach())
    # Only into memory that the storage owns, so that the test does not depend on the heap.
    if strays and y.numel() > 2 and y.untyped_storage().nbytes() > y.nbytes and "MENDED" not in os.environ:
        ctypes.memset(y.data_ptr() + y.nbytes, 0, 4)
    return y

class Negation(torch.autograd.Function):
    forward = staticmethod(lambda context, x: negated(x, False))
    backward = staticmethod(lambda context, upstream: negated(upstream))

@negation
def in_forward(x):
    return negated(x)

@negation
def in_backward(x):
    return Negation.apply(x)
"""

# Prints, for each kernel, whether the guard changed its outcome and whether a stray write was seen.
UNUSUAL = """
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
import numpy as np
import torch
from fuzzops.core import guards, probes
from fuzzops.core.case import Case
from fuzzops.core.tensor import Tensor
from fuzzops.worker import main
from fuzzops.worker.framework import Framework
from fuzzops.worker.transfer import Transfer
from fuzzops.worker.progress import Progress

def overrun(y):
    if y.untyped_storage().nbytes() > y.nbytes:
        with torch.utils._python_dispatch._disable_current_modes():
            y.data.as_strided((1,), (1,), y.numel()).zero_()
    return y

class Returning(torch.autograd.Function):
    forward = staticmethod(lambda context, x: torch.empty_like(x).copy_(-x))
    backward = staticmethod(lambda context, upstream: torch.zeros_like(upstream).sub_(upstream))

@torch.library.custom_op("unusual::negated", mutates_args=())
def custom(x: torch.Tensor, strays: bool) -> torch.Tensor:
    y = x.new_empty(x.shape).copy_(-x)
    return overrun(y) if strays else y

custom.register_autograd(lambda context, upstream: (-upstream, None))
kept = []

def keeps_a_buffer(x):
    kept[:] = kept or [x.new_empty(1)]
    kept[0].resize_(kept[0].numel() + 50).fill_(1)
    return -x

def resizes_a_storage(x):
    y = x.new_zeros(2)
    y.untyped_storage().resize_(0)
    y.untyped_storage().resize_(8).fill_(1)
    return -x

def solves(x):
    matrix = torch.complex(x.detach().reshape(2, 12), x.detach().reshape(2, 12).cos())
    return -x, torch.linalg.pinv(matrix), torch.linalg.solve(matrix[:, :2], matrix[:, 2:4], left=False)

kernels = {
    "resizes": lambda x: x.new_empty(1).resize_(x.shape).copy_(-x),
    "resizes_far": lambda x: -x * x.new_empty(1).resize_(10**5).fill_(1)[-1],
    "resizes_a_view": lambda x: x.new_empty(2)[1:].resize_(x.shape).copy_(-x.detach()),
    "resizes_out": lambda x: torch.neg(x.detach(), out=x.new_empty(1).resize_(0)),
    "grows_its_input": lambda x: -x.detach().resize_(100)[:24].reshape(x.shape),
    "keeps_a_buffer": keeps_a_buffer,
    "resizes_a_storage": resizes_a_storage,
    "returns_it": Returning.apply,
    "writes_in_place": lambda x: x.clone().neg_().add_(torch.ones_like(x)).sub_(1),
    "channels_last": lambda x: torch.empty_like(x, memory_format=torch.channels_last).copy_(-x),
    "strided": lambda x: x.new_empty_strided(x.shape, (100, 1, 20, 3)).copy_(-x),
    "from_offset_0": lambda x: x.new_zeros(24).as_strided(x.shape, (24, 12, 4, 1), 0).copy_(-x),
    "empty": lambda x: -x + x.new_empty(0, 3).sum(),
    "elsewhere": lambda x: -x + torch.empty(2, device="meta").numel() - torch.zeros(2).numel(),
    "pinned": lambda x: -x + torch.zeros(1, pin_memory=x.is_cuda).to(x.device),
    "sparse": lambda x: -x + torch.zeros(4, device=x.device).to_sparse().clone().to_dense(),
    "allocates_often": lambda x: -x + sum(x.new_zeros(1) for _ in range(300)),
    "solves": solves,
    "custom": lambda x: custom(x, False),
    "compiled": torch.compile(lambda x: torch.empty_like(x).copy_(-x), backend="eager"),
    "STRAY_custom": lambda x: custom(x, True),
    "STRAY_zeros": lambda x: overrun(torch.zeros(x.shape, device=x.device)) - x,
    "STRAY_clone": lambda x: -overrun(x.clone()),
}

class Remote(Framework):
    device = "cuda"

framework = Remote("fuzzops.adapters.torch:ADAPTER")
framework.use(sys.argv[1], 1)
# As on a GPU, an input that lies amid no canaries can grow.
framework._upload = lambda *given, upload=framework._upload: upload(*given).clone()
framework.adapter = replace(framework.adapter, spellings={"neg": "kernel(x)"}, variants={}, is_kernel=True)
x = Tensor("float32", np.arange(24, dtype="float32").reshape(1, 2, 3, 4), requires_grad=True)
bare, progress = Case.of("neg", {"x": x}, (1.0, 2.0)), Progress(Path("progress"))
framework.may_lack_backward = True
cases = [replace(bare, guard=guards.MARGINS, probe=probe) for probe in ("", probes.DETERMINISM, "")]
for name, kernel in kernels.items():
    framework._namespace["kernel"], outcomes = kernel, []
    main._quickly(framework, [*cases, bare], SimpleNamespace(send=outcomes.extend), progress)
    outcomes.insert(0, main._gathered(Transfer(framework), cases[0], 0, progress))
    values = [[t.values.tolist() for t in (*o.outputs, *o.gradients.values())] for o in outcomes]
    differs = any(outcome.fault for outcome in outcomes) or any(value != values[-1] for value in values)
    print(name, differs, sum(bool(outcome.strays) for outcome in outcomes))
"""


def test_the_guards_have_their_shares():
    drawn = Counter(map(guards.Shares(0.3, 0.3).guard, np.arange(0.05, 1, 0.1)))
    assert drawn == {guards.PAGE_AFTER: 2, guards.PAGE_BEFORE: 1, guards.MARGINS: 3, "": 4}


def test_margins_are_drawn_where_they_see_more_than_guard_pages():
    kernel = replace(torch.ADAPTER, is_kernel=True)
    assert torch.ADAPTER.wants_margins("cuda") and paddle.ADAPTER.wants_margins("cuda:1")
    assert not (torch.ADAPTER.wants_margins("mps") or kernel.wants_margins("mps"))
    assert kernel.wants_margins("cpu") and not torch.ADAPTER.wants_margins("cpu")
    assert not (jax.ADAPTER.wants_margins("cuda") or torch.ADAPTER.in_mode("compile").wants_margins("cuda"))


@pytest.mark.parametrize(
    ("bug", "check", "title"),
    [
        ("overrun", "forward", "writes past the end of an input"),
        ("overread", "forward", "gives a wrong result"),
        ("unmasked", "variants", "writes past the end of its result with out="),
    ],
)
def test_a_stray_access_on_a_device_is_found_and_reproduced(project, bug, check, title):
    project.plant(bug)
    project.variables |= {"PLANTED_GPUS": "1", "PLANTED_BATCHED_TRANSFER": "1"}
    report = project.fuzz(f"--target planted:cuda --op abs --dtype float32 --check {check}", cases=240)
    (finding,) = [
        finding for finding in report["findings"] if finding["title"] == f"abs {title} ({guards.MARGINS})"
    ]
    assert (finding["evidence"], finding["elements"]) == ("confirmed", 3)
    assert project.entry(finding)["case"]["guard"] == guards.MARGINS
    assert project.reproduce(finding).returncode == 1
    project.plant()
    assert project.reproduce(finding).returncode == 0


@pytest.mark.slow
def test_a_sticky_error_amid_canaries_is_still_one(project):
    project.plant("poison")
    project.variables |= {"PLANTED_GPUS": "1", "PLANTED_BATCHED_TRANSFER": "1"}
    report = project.fuzz("--target planted:cuda --op abs --dtype float32 --check forward", cases=150)
    assert [project.entry(finding)["symptom"] for finding in report["findings"]] == ["poisons the device"]


@pytest.mark.parametrize(
    ("kernel", "when"),
    [("in_forward", ""), pytest.param("in_backward", " in backward", marks=pytest.mark.slow)],
)
def test_a_write_past_a_kernels_own_result_is_found_and_reproduced(project, kernel, when):
    project.write("mine.py", STRAYING)
    (finding,) = project.fuzz(f"--target mine.py::{kernel} --check forward --check gradient", cases=60)[
        "findings"
    ]
    assert finding["title"] == f"neg writes past the end of {guards.ALLOCATED}{when} ({guards.MARGINS})"
    assert (project.folder / finding["repro"]).read_text().count("\n") < 60
    done = project.reproduce(finding)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        1,
        "actual:   ['bytes written after a new tensor: 4']",
    )
    project.variables["MENDED"] = "1"
    assert project.reproduce(finding).returncode == 0


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_only_a_kernel_that_strays_disturbs_the_canaries(project, live_target, device):
    if device == "cuda":
        live_target("torch:cuda")
    project.write("unusual.py", UNUSUAL)
    done = project(device, module="unusual")
    assert done.returncode == 0, done.stderr
    found = {name: rest for name, *rest in map(str.split, done.stdout.splitlines())}
    assert found == {name: ["False", "4" if name.startswith("STRAY") else "0"] for name in found}


@pytest.mark.parametrize("name", ["torch", "paddle", "torch:cuda", "paddle:cuda"])
def test_a_framework_sees_nothing_of_the_margins(live_target, call, name):
    real = live_target(name)
    cases = [call("flip", of=dtype, x=[[1, 0, 1]], dims=(1,)) for dtype in real.adapter.dtypes]
    cases += [call("neg", x=np.ones(shape), upstream=(1, 2)) for shape in ((), (0, 2), (300, 300))]
    view = Tensor("float32", np.ones((2, 2), "float32"), (1, 3), 1)
    cases += [call("abs", x=view, probe=probe) for probe in (probes.OUT, probes.IN_PLACE)]
    with closing(Executor([real], CHECKS)) as executor:
        for case in cases:
            bare, margined = (
                executor.examine_all({real.target: [replace(case, guard=guard)]})[0]
                for guard in ("", guards.MARGINS)
            )
            assert margined.verdict.status == bare.verdict.status != "failed", case.args
            # It is a list only if the canaries were looked at.
            assert margined.outcome.strays == [] or bare.outcome.fault
