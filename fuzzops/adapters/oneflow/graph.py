"""OneFlow: nn.Graph."""

from fuzzops.adapters.adapter import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import Mode, Option
from fuzzops.case import Case

_SWITCHES = {
    "fuse_cast_scale": "allow_fuse_cast_scale",
    "fuse_add_to_output": "allow_fuse_add_to_output",
    "compress_memory": "enable_compress_memory",
}
_PAIRS = ", ".join(f"({method!r}, {option})" for option, method in _SWITCHES.items())
_SETTINGS = f"inputs, stored, [method for method, on in ({_PAIRS}) if on], mlir"


def _unable(case: Case) -> str | None:
    fed = (each for name, each in case.tensors.items() if name not in case.staging.stored)
    # The abort comes before any op runs. One op keeps it as a finding, which every other would repeat.
    if case.op != "neg" and any(each.shape[:1] == (0,) for each in fed):
        return "nn.Graph aborts on any input whose first axis is empty"
    return None


_GRAPH = Mode(
    build=f"""with_gradients(program, wanted, seeded, {_SETTINGS}) if wanted
        else Graph(program, {_SETTINGS}).run""",
    backward="compiled.gradients(*inputs, *upstreams)",
    runners=("fuzzops.runners.oneflow_graph",),
    # Compiling waits for a thread pool, which a fork lacks.
    forks=False,
    pack=6,
    options=(
        *(Option(name, (False, True)) for name in _SWITCHES),
        Option("mlir", (0, 0, 0, 0, 1, 2, 3)),
    ),
    stores=True,
    aliases=False,
    unable=_unable,
    refusals=(
        Refusal(
            r"A lazy tensor can not be applied to", "the shape of a graph's tensor cannot depend on data"
        ),
    ),
)

FAMILY = Family(modes={"graph": _GRAPH})
