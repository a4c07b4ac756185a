"""TensorFlow: what holds for the ops of many families."""

from typing import Any

from fuzzops.adapters.calls import highest_rank
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.subnormals import has_subnormals
from fuzzops.core.case import Tensor
from fuzzops.core.dtypes import COMPLEX, FORMATS, INTEGRAL


def _names_an_axis_of_a_scalar(a: Any) -> bool:
    named = any(getattr(a, name, None) not in (None, ()) for name in ("dim", "dims", "dim0", "source"))
    return named and not a.x.ndim


def scalars_have_no_axis(ops: str) -> Gap:
    return Gap(ops, _names_an_axis_of_a_scalar, "a 0-d tensor has no axis to name")


def needs_floats(ops: str) -> Gap:
    return Gap(ops, dtypes=INTEGRAL, reason="integers are not promoted to floats")


def needs_reals(ops: str) -> Gap:
    return Gap(ops, dtypes=COMPLEX, reason="it takes bools, and a cast drops the imaginary part")


def not_promoted(ops: str, *operands: str) -> Gap:
    """The tensors among `operands` need one dtype, and the Python numbers its kind or a lower one."""

    def is_promoted(a: Any) -> bool:
        given = [operand for name in operands if (operand := getattr(a, name, None)) is not None]
        dtype, *others = {operand.dtype for operand in given if isinstance(operand, Tensor)}
        kinds = (int, float) if dtype in FORMATS else (bool,) if dtype == "bool" else (int,)
        return bool(others) or any(type(operand) not in (Tensor, *kinds) for operand in given)

    return Gap(ops, is_promoted, "there is no type promotion")


def like(operand: str, tensor: str) -> str:
    """Not every op gives a Python number the dtype of the other operand."""
    return f"tf.constant({operand}, {tensor}.dtype) if isinstance({operand}, (int, float)) else {operand}"


def along_last(call: str) -> str:
    """`call` works along the last axis of `{x}`."""
    moved = f"on_last_axis(lambda rows: {call.format(x='rows')}, x, dim)"
    return f"({call.format(x='x')}) if dim in (-1, x.ndim - 1) else {moved}"


FAMILY = Family(
    exemptions=(
        Gap("", has_subnormals, "kernels run with subnormal operands flushed to zero"),
        Refusal(r"gradient registry has no entry|No gradient defined for operation", "it has no backward"),
        Refusal(
            r"^UnimplementedError|[Uu]nhandled input dimensions|(rank|handle|support) up to|[Oo]nly ranks",
            "the rank is limited",
            when=lambda a: highest_rank(a) > 5,
        ),
    ),
)
