"""The adapters on the real frameworks. Their ops are tested with the catalogue."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.checks.registry import CHECKS
from fuzzops.core import dtypes
from fuzzops.core.case import Case
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor

TARGETS = ["numpy", "torch", "paddle", "oneflow", "torch:cuda", "paddle:cuda", "oneflow:cuda"]


@pytest.fixture(scope="module", params=TARGETS)
def executor(request, live_target):
    with closing(Executor([live_target(request.param)], CHECKS)) as executor:
        yield executor


def results(executor, cases):
    (target,) = executor.adapters
    return executor.examine_all({target: [case for case in cases if executor.able(case)]})


@pytest.mark.parametrize("dtype", dtypes.STORED)
def test_every_target_gets_the_same_bits(executor, dtype):
    (adapter,) = executor.adapters.values()
    if dtype not in adapter.dtypes:
        pytest.skip(f"{adapter.name} has no {dtype}")
    if dtype in dtypes.FORMATS:
        form = dtypes.FORMATS[dtype]
        values = [
            -0.0,
            form.subnormal,
            form.max,
            -np.inf if form.has_infinity else -form.max,
            1 + form.eps,
            -1,
        ]
    else:
        values = np.array([*dtypes.RANGES[dtype], 0, 1, 1, 0], dtype)
    plain = Tensor(dtype, dtypes.convert(values, dtype).reshape(2, 3))
    tensors = [
        plain,
        replace(plain, strides=(1, 4), offset=3),
        replace(plain, strides=(0, 1)).with_values(plain.values),
    ]
    found = results(executor, [Case.of("cast", {"x": tensor, "dtype": dtype}) for tensor in tensors])
    assert [result.outcome.outputs[0].values.tobytes() for result in found] == [
        t.values.tobytes() for t in tensors
    ]


def test_a_fused_op_says_which_spelling_ran(live_target, call):
    with closing(Executor([live_target("oneflow")], CHECKS)) as executor:
        (fused,) = results(executor, [call("bias_add", x=[[1, 2]], bias=[3, 4])])
        (composed,) = results(executor, [call("fused_scale_tril", x=[[1, 2]], scale=2)])
    assert [(r.outcome.route, r.verdict.status) for r in (fused, composed)] == [
        ("kernel", "passed"),
        ("composition", "passed"),
    ]


def test_numpy_has_only_its_known_bugs(project):
    spelt = registry.adapter("numpy").spellings
    report = project.fuzz("--target numpy --op " + " --op ".join(spelt), cases=12_000)
    (target,) = report["targets"]
    assert [finding["title"] for finding in report["findings"] if not finding["shipped"]] == []
    assert {op for op, counts in target["ops"].items() if counts["passed"]} == set(spelt)
    assert target["inconclusive"] < 0.05 * report["cases"]


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64"])
def test_torch_may_lack_a_kernel_for_a_wide_unsigned_integer(live_target, call, dtype):
    torch = live_target("torch")
    with closing(Executor([torch], ["forward"])) as executor:
        assert executor.examine(call("neg", of=dtype, x=[1]), torch.target).verdict.reason == "no kernel"
