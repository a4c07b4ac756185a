"""PyTorch: torch.export, and then the exported module."""

from fuzzops.adapters.calls import is_dynamic
from fuzzops.adapters.exemptions import ProgramGap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import Mode, Option
from fuzzops.adapters.torch._scripts import ExportScript
from fuzzops.adapters.torch.compile import BACKWARD, SHAPED_BY_VALUES, SHARE_GLOBALS, is_shaped_by_values
from fuzzops.core.case import Case

_EXPORTED = """export(
    program, inputs, stored, weights, strict=strict, dynamic_shapes=dims(dynamic, stored, named_dims))
    if any(dynamic) else export(program, inputs, stored, weights, strict=strict)"""
_LOWERED = f"""({_EXPORTED}) if decompositions == 'none'
    else ({_EXPORTED}).run_decompositions({{}} if decompositions == 'functional' else None)"""

_TRACING = "torch.export.export: tracing makes assumptions on shapes, and not on values"
_SOUNDNESS = "torch.export.export: Soundness Guarantee"
_GUARD = r"Could not (guard on|extract specialized integer from) data-dependent"
_NEEDS_DATA = (
    r"^(DataDependentOutput|DynamicOutputShape)Exception"
    r"|^Unsupported: (Data dependent|Dynamic shape) operator"
)


def _differentiates_decompositions(case: Case) -> bool:
    return bool(case.upstream) and case.compile_options.option("decompositions", "none") != "none"


_EXPORT = Mode(
    build=f"as_function(saved_and_loaded({_LOWERED}) if reloaded else ({_LOWERED}), stored)",
    backward=BACKWARD,
    runners=("fuzzops.runners.torch_export",),
    script=ExportScript,
    preload=f"{SHARE_GLOBALS}; import torch._dynamo",
    warm_up="warm_up()",
    pack=12,
    seconds=30,
    lifetime=300,
    options=(
        Option("strict", (False, False, True)),
        Option("decompositions", ("none", "none", "functional", "core", "core", "core")),
        Option("reloaded", (False, False, False, True)),
        Option("weights", ("parameter", "buffer", "constant")),
        Option("named_dims", (False, False, True)),
    ),
    dynamic=True,
    stores=True,
    exemptions=(
        ProgramGap(
            _differentiates_decompositions,
            "run_decompositions gives a program for inference",
            source="the docs of torch.export: Export for Training and Inference",
        ),
        Refusal(
            r"^Unsupported: Attempted to use tensor creation function with requires_grad=True",
            "strict export cannot trace the call",
            "empty",
            lambda a: a.requires_grad,
            source="torch.export.export: strict; torch/_dynamo/graph_break_registry.json: GB0225",
        ),
        Refusal(
            rf"{_GUARD}|^Unsupported: Attempted to use `torch.nn.functional.one_hot` with data-dependent",
            "the call branches on data",
            SHAPED_BY_VALUES,
            is_shaped_by_values,
            source=_TRACING,
        ),
        Refusal(
            _NEEDS_DATA, "the result cannot be traced without data", "equal allclose lstsq", source=_TRACING
        ),
        Refusal(
            r"Constraints violated",
            "the program does not suit every length of a named dimension",
            when=is_dynamic,
            source=_SOUNDNESS,
        ),
        Refusal(
            r"^AssertionError: Guard failed",
            "the exported program's guards reject the shape",
            when=is_dynamic,
            source=_SOUNDNESS,
        ),
    ),
    kernel_exemptions=(
        Refusal(
            r"^Unsupported: ", "strict export cannot trace the call", source="torch.export.export: strict"
        ),
        Refusal(f"{_GUARD}|{_NEEDS_DATA}", "the kernel depends on its tensors' values", source=_TRACING),
    ),
)

FAMILY = Family(modes={"export": _EXPORT})
