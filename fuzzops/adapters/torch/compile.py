"""PyTorch: torch.compile with Inductor."""

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import Mode
from fuzzops.adapters.torch import CORE

BACKWARD = """torch.autograd.grad(
    [results[i] for i in seeded] if len(seeded) > 1 else results[seeded[0]],
    [inputs[i] for i in wanted], upstreams, allow_unused=True)"""
# With fullgraph, what cannot be compiled raises, and does not quietly run in eager mode.
_BUILD = "marked(program, inputs, dynamic) if any(dynamic) else torch.compile(program, fullgraph=True)"

_COMPILE = Mode(
    build=f"merging({_BUILD}) if packed else ({_BUILD})",
    backward=f"merging(lambda: {BACKWARD})() if packed else {BACKWARD}",
    runners=("fuzzops.runners.torch_compile", "fuzzops.runners.torch_merging"),
    preload="import torch._dynamo, torch._inductor.compile_fx",
    warm_up="warm_up()",
    needs="a C++ compiler and Python's headers, and on a GPU a Triton that supports that GPU",
    # A cache that outlives the run would grow by gigabytes, and hardly a graph ever comes twice.
    variables={
        "TORCHINDUCTOR_CACHE_DIR": "{folder}/inductor",
        "TORCHINDUCTOR_FX_GRAPH_CACHE": "0",
        "TORCHINDUCTOR_AUTOGRAD_CACHE": "0",
        "TORCHINDUCTOR_COMPILE_THREADS": "1",
    },
    setup=(*CORE.setup, "configure_triton() if device.startswith('cuda') else None"),
    pack=60,
    slow=True,
    seconds=60,
    lifetime=200,
    dynamic=True,
    exemptions=(
        Refusal(
            r"^(Unsupported|UserError|FailOnRecompileLimitHit)", "torch.compile would fall back to eager"
        ),
        Refusal(r"found no compiled frames.*BF16 is not supported", "Inductor has no bfloat16 on this GPU"),
    ),
)

FAMILY = Family(modes={"compile": _COMPILE})
