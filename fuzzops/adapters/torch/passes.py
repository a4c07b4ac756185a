"""PyTorch: a user's torch.fx passes."""

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import PASSES, WITHOUT, Mode, Option
from fuzzops.adapters.torch._scripts import PassesScript

_KEPT = f"[name for name in {PASSES} if name not in {WITHOUT}]"

FAMILY = Family(
    modes={
        "passes": Mode(
            build=f"after_fx_passes(program, inputs, stored, level, {_KEPT}, offered)",
            runners=("fuzzops.runners.torch_passes",),
            script=PassesScript,
            options=(
                Option(PASSES, (), several=True),
                Option(WITHOUT, (), several=True),
                Option("level", ("torch", "aten")),
            ),
            stores=True,
            fired="compiled.fired",
            passes=PASSES,
            exemptions=(
                Refusal(
                    "no file offers the pass",
                    "no file that was named with --pass FILE.py::function has that function",
                    source="docs/compilers.md: --pass names a function in a file",
                ),
                Refusal(
                    "torch.fx cannot trace the program",
                    "no pass gets a program that fx cannot trace",
                    source="a pass takes a GraphModule, which only tracing gives",
                ),
            ),
        )
    }
)
