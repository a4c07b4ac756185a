"""OneFlow: nn.Graph.

On a busy machine any graph now and then segfaults in `DequeueNNGraph`, or damages the heap, also without
fuzzops. `fuse_cast_scale` has not been seen to change a graph on the CPU.
"""

from fuzzops.adapters.exemptions import ProgramGap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import Mode, Option
from fuzzops.adapters.oneflow._scripts import SWITCHES, GraphScript
from fuzzops.core.case import Case

_PAIRS = ", ".join(f"({method!r}, {option})" for option, method in SWITCHES.items())
_SETTINGS = f"""inputs, stored, [place for place, on in enumerate(as_is) if on],
    [method for method, on in ({_PAIRS}) if on], mlir"""

_SENTINEL = "neg"
"""nn.Graph mishandles strided inputs before any op runs. This op finds that, and others would repeat it."""


def _repeats_the_sentinel(case: Case) -> bool:
    options = case.compile_options
    return case.op != _SENTINEL and any(
        tensor.strides and name not in options.stored and options.option("as_is", False, name)
        for name, tensor in case.tensors.items()
    )


_GRAPH = Mode(
    build=f"""with_gradients(program, wanted, seeded, {_SETTINGS}) if len(wanted) > 0
        else Graph(program, {_SETTINGS}).run""",
    # The new axis keeps an empty upstream gradient from aborting the graph.
    backward="compiled.gradients(*inputs, *(gradient.unsqueeze(0) for gradient in upstreams))",
    runners=("fuzzops.runners.oneflow_graph",),
    script=GraphScript,
    # Compiling waits for a thread pool, which a fork lacks.
    forks=False,
    pack=6,
    options=(
        *(Option(name, (False, True)) for name in SWITCHES),
        Option("as_is", (False, False, True), per_tensor=True),
        # Experimental, and it ends the process on many ops, each of which is slow to shrink.
        Option("mlir", (*[0] * 47, 1, 2, 3)),
    ),
    stores=True,
    aliases=False,
    spellings={
        # A graph returns only tensors.
        "empty": """(new := flow.empty(shape, dtype=getattr(flow, dtype), device=device,
        requires_grad=requires_grad)), flow.ones(1, device=device).sum() * int(new.requires_grad) > 0"""
    },
    exemptions=(
        ProgramGap(
            _repeats_the_sentinel,
            "nn.Graph makes any strided input contiguous by overwriting its storage",
            source="the bug of neg with as_is in the list of known bugs, which is still searched for",
        ),
        Refusal(
            r"Only eager scalar tensor support",
            "a graph cannot read a tensor's value as it is built",
            source="flow.nn.Graph: the graph is static, so it is built before there are values",
        ),
        Refusal(
            r"A lazy tensor can not be applied to",
            "the shape of a graph's tensor cannot depend on data",
            source="flow.nn.Graph: the graph is static, so it is built before there are values",
        ),
    ),
)

FAMILY = Family(modes={"graph": _GRAPH})
