"""What the adapters do on a GPU, shown on the CPU with the frameworks' own switches and error texts."""

import re
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters import registry, template
from fuzzops.adapters.program import EAGER
from fuzzops.checks.judge import judge
from fuzzops.checks.registry import CHECKS
from fuzzops.core.limits import Limits
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.corpus import excerpts
from fuzzops.execute.packing import Packer
from fuzzops.kernels.binding import Binding, adapter_of
from fuzzops.reference.expectation import Expectation

# Inductor raises this for bfloat16 on a GPU below sm_80, and Dynamo words the error.
SKIPPED_FRAME = """
import sys, torch
from fuzzops.core.errors import described

def backend(graph, inputs):
    raise torch._dynamo.exc.SkipFrame("BF16 is not supported")

try:
    torch.compile(lambda x: x + 1, backend=backend, fullgraph=True)(torch.ones(2))
except Exception as error:
    print(described(error))
"""
ROCM_ASSERT = (
    ":0:rocdevice.cpp :3580: 4165352498983 us: Callback: Queue 0x7186a0e00000 aborting with error :"
    " HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception. code: 0x1016"
)
ROCM_STRAY = "Memory access fault by GPU node-1 on address 0x7f3a. Reason: Page not present."


def status(case, outcome, framework="torch", mode="eager"):
    adapter = registry.adapter(framework).in_mode(mode).on("cuda")
    return judge(case, outcome, Expectation(case, {}), adapter, CHECKS, "cuda").status


def raised(text):
    return Outcome(fault=Fault("exception", "forward", text))


def setup_of(adapter, device):
    """As a reproducer has it."""
    body = "\n".join(template.render(call, {"device": device}) for call in adapter.setup)
    imports, definitions = excerpts.needed(adapter.runners, body)
    return "\n".join([adapter.imports, *imports, *definitions, body])


def printed(project, *parts):
    project.write("script.py", *parts)
    done = project(module="script")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_bfloat16_that_inductor_skips_on_an_old_gpu_is_unsupported(project, call):
    text, case = printed(project, SKIPPED_FRAME), call("abs", of="bfloat16", x=[1])
    assert status(case, raised(text), mode="compile") == "unsupported"
    assert status(case, raised(text.replace("BF16", "This")), mode="compile") == "failed"


def test_a_dtype_that_keeps_raising_is_left_out_of_packs(call):
    adapter = registry.adapter("torch").in_mode("compile")
    packer = Packer(replace(adapter, mode=replace(EAGER, pack=60)), "cuda")

    def run(fills):
        tensors = [case.tensors.values() for case, _ in fills]
        return [
            raised("RuntimeError: no")
            if any(tensor.dtype == "bfloat16" for tensor in given)
            else Outcome(tuple(given))
            for given in tensors
        ]

    def packs(ops):
        return list(packer.packs([call(op, of=of, x=[1]) for op in ops for of in ("float32", "bfloat16")]))

    for pack in packs(["abs", "neg", "sin"]):
        packer.outcomes(pack, run)
    assert sorted(map(len, packs(["cos", "exp", "tan"]))) == [1, 1, 1, 3]


def test_bfloat16_products_that_paddle_refuses_on_an_old_gpu_are_unsupported(call):
    text = (
        "ValueError: (InvalidArgument) cublas bf16 gemm requires GPU compute capability >= 80,but received 75"
    )
    assert (
        status(call("matmul", of="bfloat16", x=[[1]], other=[[1]]), raised(text), "paddle") == "unsupported"
    )


def test_inductor_keeps_subnormals_on_a_gpu_where_it_has_the_switch(project):
    adapter = registry.adapter("torch").in_mode("compile")
    setup = setup_of(adapter, "cuda")
    shown = "print(config.eager_numerics.disable_ftz, config.triton.autotune_pointwise)"
    older = "from types import SimpleNamespace as Names\ntorch._inductor.config = Names(triton=Names())"
    parts = "from torch._inductor import config", setup, shown, older, setup
    assert printed(project, *parts) == "True False"
    assert "config" not in setup_of(adapter, "cpu")


def test_a_running_sum_in_a_half_type_is_a_finding(call):
    ones = np.ones(3000, "float16")
    case = call("cumsum", of="float16", x=ones, dim=0)
    sums = {wide: ones.cumsum(dtype=wide).astype("float16") for wide in ("float16", "float32")}
    found = {wide: status(case, Outcome((Tensor("float16", values),))) for wide, values in sums.items()}
    assert found == {"float16": "failed", "float32": "passed"}


def test_paddle_does_not_fall_back_to_the_cpu(project, call):
    adapter = registry.adapter("paddle")
    shown = "print(*paddle.get_flags('FLAGS_enable_api_kernel_fallback').values())"
    no_device = "import paddle\npaddle.set_device = str"
    parts = no_device, setup_of(adapter, "cpu"), shown, setup_of(adapter, "npu"), shown
    assert printed(project, *parts).split() == ["True", "False"]
    assert "'FLAGS_enable_api_kernel_fallback': False" in setup_of(adapter, "cuda")
    text = (
        "RuntimeError: (NotFound) The kernel with key (GPU, Undefined(AnyLayout), int16) of kernel `abs` is"
        " not registered. The current value of FLAGS_enable_api_kernel_fallback(bool, default true) is false."
    )
    assert status(call("abs", of="int16", x=[1]), raised(text), "paddle") == "unsupported"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`", "inconclusive"),
        (
            "cusolver error: CUSOLVER_STATUS_INTERNAL_ERROR, when calling `cusolverDnCreate(handle)`",
            "inconclusive",
        ),
        ("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", "inconclusive"),
        ("cusolver error: CUSOLVER_STATUS_INTERNAL_ERROR, when calling `cusolverDnXgeqrf(handle)`", "failed"),
        ("cuFFT error: CUFFT_INTERNAL_ERROR", "failed"),
    ],
)
def test_a_full_gpu_is_no_finding(call, text, expected):
    assert status(call("abs", x=[1]), raised(f"RuntimeError: {text}")) == expected


def test_rocm_rejects_an_invalid_call_with_an_abort(call):
    good, bad = (
        call("index_select", x=[1], dim=0, index=[index], probe=probe)
        for index, probe in ((0, ""), (1, "invalid index"))
    )
    asserted, strayed = (
        Outcome(fault=Fault("death", "forward", "SIGABRT", log)) for log in (ROCM_ASSERT, ROCM_STRAY)
    )
    assert [status(bad, asserted), status(bad, strayed), status(good, asserted)] == [
        "passed",
        *["failed"] * 2,
    ]


@pytest.mark.parametrize("name", ["XLA_CLIENT_MEM_FRACTION", "XLA_PYTHON_CLIENT_MEM_FRACTION"])
def test_jax_takes_its_share_of_memory_whatever_the_user_has_set(project, name):
    ours = registry.adapter("jax").memory_variables
    project.variables |= {name: "0.9"} | {key: value.format(share=0.25) for key, value in ours.items()}
    script = "from jaxlib import xla_client\nprint(xla_client.generate_pjrt_gpu_plugin_options())"
    assert "'memory_fraction': 0.25" in printed(project, script)


@pytest.mark.parametrize("framework", ["torch", "paddle", "jax", "tensorflow", "oneflow"])
def test_tf32_is_left_alone_only_for_a_kernel_that_asks_for_it(framework):
    def switches_it_off(*accuracy):
        binding = Binding(None, "f", "f", "mm", "f(x, other)", (), Limits(accuracy=accuracy), (), None, False)
        setup = setup_of(adapter_of(binding, registry.adapter(framework)), "cuda")
        return bool(re.search("(?i)tf32|tensor_float_32|matmul_precision", setup))

    assert (switches_it_off(), switches_it_off("tf32")) == (True, False)


def test_torch_makes_a_numbered_gpu_the_current_one():
    adapter = registry.adapter("torch")
    assert "torch.cuda.set_device('cuda:1')" in setup_of(adapter, "cuda:1")
    assert "set_device" not in setup_of(adapter, "cuda")
