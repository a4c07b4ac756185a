"""JAX: eager and `jit`. Gradients are taken of a function, so eager is a mode too."""

from typing import Any

from fuzzops.adapters.calls import is_dynamic
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import Mode
from fuzzops.core.case import Case
from fuzzops.core.tensor import Tensor

_SHAPE_POLYMORPHISM = "https://docs.jax.dev/en/latest/export/shape_poly.html"
_STATIC = "the shape of a result must not depend on values"


def _has_a_mask(a: Any) -> bool:
    return any(getattr(item, "dtype", "") == "bool" for item in (a.key if hasattr(a, "key") else a.indices))


def _defies_symbols(case: Case) -> str | None:
    """As `_SHAPE_POLYMORPHISM` says."""
    if case.compile_options.dynamic and any(call.op == "equal" for call in case.calls):
        return "a symbolic dimension is documented to be unequal to every number"
    for dimension in case.compile_options.dynamic:
        name, axis = dimension.axes[0]
        if not (dimension.first and case.tensors[name].shape[axis]):
            return "a symbolic dimension is documented to be at least 1"
    return None


_SHAPED_BY_VALUES = (
    Gap(
        "argwhere masked_select unique bincount",
        reason=_STATIC,
        source="jax.numpy.argwhere, extract, unique: size; bincount: length",
    ),
    Gap(
        "repeat_interleave",
        lambda a: isinstance(a.repeats, Tensor),
        _STATIC,
        source="jax.numpy.repeat: total_repeat_length",
    ),
    Gap("getitem setitem index_put", _has_a_mask, _STATIC, source="jax.errors.NonConcreteBooleanIndexError"),
)
_PROGRAM = "(with_weights(program, {p: inputs[p] for p in stored if p not in wanted}) if stored else program)"

FAMILY = Family(
    modes={
        "eager": Mode(
            build="program",
            backward="gradients_of(compiled, wanted, seeded, inputs, upstreams)",
            runners=("fuzzops.runners.jax_programs",),
            # Each primitive is compiled for each shape, and kept.
            seconds=20,
            # A new structure takes as long as a hundred more fills of it.
            fills=24,
            recompiles=[gap.scope for gap in _SHAPED_BY_VALUES],
            aliases=False,
        ),
        "jit": Mode(
            build=f"""with_traced_number(program) if has_number
                else exported({_PROGRAM}, inputs, dynamic) if any(dynamic) else jax.jit({_PROGRAM})""",
            takes_numbers=True,
            backward="jitted_gradients_of(compiled, wanted, seeded, inputs, upstreams)",
            runners=("fuzzops.runners.jax_programs",),
            # No packs: their calls are first tried in eager mode, which compiles for longer than jit.
            seconds=20,
            lifetime=400,
            dynamic=True,
            stores=True,
            aliases=False,
            unable=_defies_symbols,
            exemptions=(
                *_SHAPED_BY_VALUES,
                Refusal(
                    "^NotImplementedError: the number must be static",
                    "the call needs the value of its number as it is traced",
                    source="the docstring of jax.jit: static_argnums",
                ),
                Refusal(
                    "cannot be traced for every length|InconclusiveDimensionOperation|[Ss]hape polymorphism",
                    "a program with symbolic dimensions must be valid whatever their lengths",
                    when=is_dynamic,
                    source=_SHAPE_POLYMORPHISM,
                ),
            ),
        ),
    }
)
