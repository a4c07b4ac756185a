"""PyTorch: torch.compile with Inductor."""

from fuzzops.adapters.adapter import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import Mode

BACKWARD = """torch.autograd.grad(
    [results[i] for i in seeded] if len(seeded) > 1 else results[seeded[0]],
    [inputs[i] for i in wanted], upstreams, allow_unused=True)"""

_COMPILE = Mode(
    # With fullgraph, what cannot be compiled raises, and does not quietly run in eager mode.
    build="""marked(program, inputs, dynamic) if any(dynamic) else torch.compile(program, fullgraph=True)""",
    backward=BACKWARD,
    runners=("fuzzops.runners.torch_compile",),
    preload="warm_up()",
    # A cache that outlives the run would grow by gigabytes, and no program ever comes twice.
    variables={"TORCHINDUCTOR_CACHE_DIR": "{folder}/inductor", "TORCHINDUCTOR_COMPILE_THREADS": "1"},
    pack=40,
    seconds=60,
    lifetime=200,
    dynamic=True,
    refusals=(
        Refusal(
            r"^(Unsupported|UserError|FailOnRecompileLimitHit)", "torch.compile would fall back to eager"
        ),
    ),
)

FAMILY = Family(modes={"compile": _COMPILE})
