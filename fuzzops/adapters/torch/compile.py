"""PyTorch: torch.compile with Inductor."""

from typing import Any

from fuzzops.adapters.exemptions import ProgramGap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import BREAKS, Mode, Option
from fuzzops.adapters.torch import CORE
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.tensor import Tensor

BACKWARD = """torch.autograd.grad(
    [results[i] for i in seeded] if len(seeded) > 1 else results[seeded[0]],
    [inputs[i] for i in wanted], upstreams, allow_unused=True)"""
SHARE_GLOBALS = "vars(__import__('__main__')).update(globals() | vars(__import__('__main__')))"
"""Dynamo looks for the globals of a function that it inlines in that function's module."""
# With fullgraph, what cannot be compiled raises, and does not quietly run in eager mode.
_BUILD = "torch.compile(marked(program, inputs, dynamic) if any(dynamic) else program, fullgraph=whole)"
_GRADIENTS = f"""({BACKWARD}) if transform == 'none'
    else compiled_gradients(program, wanted, seeded, transform, whole)(inputs, upstreams)"""

_FALLS_BACK = "torch.compile would fall back to eager"
_REGISTRY = "torch/_dynamo/graph_break_registry.json:"
_COMMON_BREAKS = "https://docs.pytorch.org/docs/stable/compile/programming_model.common_graph_breaks.html"


SHAPED_BY_VALUES = """argwhere masked_select unique unique_consecutive bincount lstsq one_hot
    repeat_interleave getitem setitem index_put"""
"""The ops whose result, or the part that they write to, may have a length that depends on values."""


def is_shaped_by_values(a: Any) -> bool:
    """Of a call of one of `SHAPED_BY_VALUES`."""
    if hasattr(a, "key") or hasattr(a, "indices"):
        items = a.key if hasattr(a, "key") else a.indices
        # An index tensor with no axes is read as a number.
        return any(isinstance(item, Tensor) and (item.dtype == "bool" or not item.ndim) for item in items)
    return getattr(a, "num_classes", -1) == -1 and not isinstance(getattr(a, "repeats", None), int)


def _transforms_a_write(case: Case) -> bool:
    is_transformed = case.upstream and case.compile_options.option("transform", "none") != "none"
    return bool(is_transformed) and any(
        catalogue.ops()[call.op].parameter(argument).role == "written"
        for call in case.calls
        for argument in call.operands
    )


_COMPILE = Mode(
    build=f"merging({_BUILD}) if packed else ({_BUILD})",
    backward=f"merging(lambda: {_GRADIENTS})() if packed else ({_GRADIENTS})",
    runners=("fuzzops.runners.torch_compile", "fuzzops.runners.torch_merging"),
    preload=f"{SHARE_GLOBALS}\nimport torch._dynamo, torch._inductor.compile_fx",
    warm_up="warm_up()",
    needs="a C++ compiler and Python's headers, and on a GPU a Triton that supports that GPU",
    # Hardly a graph ever comes twice. One with a changing number does, and then a cache may serve it wrongly.
    before_call="(use_caches(build_name if has_number else ''), close_dual_level())",
    # A cache that outlives the run would grow by gigabytes.
    variables={"TORCHINDUCTOR_CACHE_DIR": "{folder}/inductor", "TORCHINDUCTOR_COMPILE_THREADS": "1"},
    setup=(*CORE.setup, "configure_triton() if device.startswith('cuda') else None"),
    pack=60,
    slow=True,
    seconds=60,
    lifetime=200,
    options=(
        Option(BREAKS, (0,) * 15 + (1, 2, 3)),
        Option("transform", ("none",) * 6 + ("vjp", "grad"), for_kernels=False),
    ),
    dynamic=True,
    takes_numbers=True,
    item="tensor.item()",
    graph_break="torch._dynamo.graph_break()",
    exemptions=(
        ProgramGap(
            _transforms_a_write,
            "torch.func is documented to transform no function that writes to what it captures",
            source="https://docs.pytorch.org/docs/stable/func.ux_limitations.html: General limitations",
        ),
        Refusal(
            r"^Unsupported: Data dependent operator",
            _FALLS_BACK,
            "equal allclose",
            source=f"{_COMMON_BREAKS}; {_REGISTRY} GB0033",
        ),
        Refusal(r"^Unsupported: Dynamic shape operator", _FALLS_BACK, "lstsq", source=f"{_REGISTRY} GB0036"),
        Refusal(
            r"^Unsupported: Attempted to use tensor creation function with requires_grad=True",
            _FALLS_BACK,
            when=lambda a: getattr(a, "requires_grad", False),
            source=f"{_REGISTRY} GB0225",
        ),
        Refusal(
            r"^Unsupported: Attempted to use `torch.nn.functional.one_hot` with data-dependent",
            _FALLS_BACK,
            "one_hot",
            lambda a: a.num_classes == -1,
            source=f"{_REGISTRY} GB0246",
        ),
        Refusal(
            r"^UserError: Could not (guard on|extract specialized integer from) data-dependent",
            "the call branches on a length that depends on data",
            SHAPED_BY_VALUES,
            is_shaped_by_values,
            source=_COMMON_BREAKS,
        ),
        Refusal(
            r"found no compiled frames.*BF16 is not supported",
            "Inductor has no bfloat16 on this GPU",
            devices="cuda",
            source="torch/_inductor/compile_fx.py: _check_triton_bf16_support",
        ),
    ),
    kernel_exemptions=(
        Refusal(
            r"^(Unsupported|UserError): ",
            _FALLS_BACK,
            source="the docstring of torch.compile: with fullgraph, a graph break raises",
        ),
    ),
)

FAMILY = Family(modes={"compile": _COMPILE})
