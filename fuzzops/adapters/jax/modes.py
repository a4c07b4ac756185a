"""JAX: eager and `jit`. Gradients are taken of a function, so eager is a mode too."""

from typing import Any

from fuzzops.adapters.calls import is_dynamic
from fuzzops.adapters.exemptions import Gap, ProgramGap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import Mode
from fuzzops.core.case import Case
from fuzzops.core.tensor import Tensor

_SHAPE_POLYMORPHISM = "https://docs.jax.dev/en/latest/export/shape_poly.html"
_STATIC = "the shape of a result must not depend on values"


def _has_a_mask(a: Any) -> bool:
    return any(getattr(item, "dtype", "") == "bool" for item in (a.key if hasattr(a, "key") else a.indices))


def _compares_a_symbol(case: Case) -> bool:
    """With a number or another symbol, in the shapes of the operands of `equal`."""
    for call in (call for call in case.calls if call.op == "equal"):
        for dimension in case.compile_options.dynamic:
            names = call.operands.values()
            axes = {frozenset(axis for own, axis in dimension.axes if own == name) for name in names}
            if len(axes) > 1 or not case.tensors.keys() >= set(names):
                return True
    return False


def _has_an_empty_symbol(case: Case) -> bool:
    return not all(
        dimension.first and case.tensors[name].shape[axis]
        for dimension in case.compile_options.dynamic
        for name, axis in dimension.axes
    )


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
            exemptions=(
                *_SHAPED_BY_VALUES,
                ProgramGap(
                    _compares_a_symbol,
                    "a symbolic dimension is documented to be unequal to every number",
                    source=_SHAPE_POLYMORPHISM,
                ),
                ProgramGap(
                    _has_an_empty_symbol,
                    "a symbolic dimension is documented to be at least 1",
                    source=_SHAPE_POLYMORPHISM,
                ),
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
