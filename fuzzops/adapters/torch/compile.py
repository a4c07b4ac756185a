"""PyTorch: torch.compile with Inductor."""

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import BREAKS, Mode, Option
from fuzzops.adapters.torch import CORE
from fuzzops.core import catalogue
from fuzzops.core.case import Case

BACKWARD = """torch.autograd.grad(
    [results[i] for i in seeded] if len(seeded) > 1 else results[seeded[0]],
    [inputs[i] for i in wanted], upstreams, allow_unused=True)"""
# With fullgraph, what cannot be compiled raises, and does not quietly run in eager mode.
_BUILD = "torch.compile(marked(program, inputs, dynamic) if any(dynamic) else program, fullgraph=not breaks)"
_GRADIENTS = f"""({BACKWARD}) if transform == 'none'
    else transformed(program, wanted, seeded, transform, not breaks)(inputs, upstreams)"""


def _unable(case: Case) -> str | None:
    is_transformed = case.upstream and case.compile_options.option("transform", "none") != "none"
    if is_transformed and any(catalogue.ops()[call.op].writes for call in case.calls):
        return "torch.func is documented to transform no function that writes to what it captures"
    return None


_COMPILE = Mode(
    build=f"merging({_BUILD}) if packed else ({_BUILD})",
    backward=f"merging(lambda: {_GRADIENTS})() if packed else ({_GRADIENTS})",
    runners=("fuzzops.runners.torch_compile", "fuzzops.runners.torch_merging"),
    preload="import torch._dynamo, torch._inductor.compile_fx",
    warm_up="warm_up()",
    needs="a C++ compiler and Python's headers, and on a GPU a Triton that supports that GPU",
    # Hardly a graph ever comes twice. One with a changing number does, and then a cache may serve it wrongly.
    before_call="use_caches(build_name if has_number else '')",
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
    unable=_unable,
    exemptions=(
        Refusal(r"found no compiled frames.*BF16 is not supported", "Inductor has no bfloat16 on this GPU"),
    ),
)

FAMILY = Family(modes={"compile": _COMPILE})
