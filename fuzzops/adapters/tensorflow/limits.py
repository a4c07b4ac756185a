"""TensorFlow: what holds for the ops of many families."""

from typing import Any

from fuzzops.adapters.calls import Condition, highest_rank
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.subnormals import FLUSHING, has_subnormals
from fuzzops.core.dtypes import COMPLEX, FORMATS
from fuzzops.core.tensor import Tensor


def _names_an_axis_of_a_scalar(a: Any) -> bool:
    named = any(getattr(a, name, None) not in (None, ()) for name in ("dim", "dims", "dim0", "source"))
    return named and not a.x.ndim


def scalars_have_no_axis(ops: str) -> Gap:
    return Gap(
        ops,
        _names_an_axis_of_a_scalar,
        "a 0-d tensor has no axis to name",
        source="tf.math.reduce_sum, tf.squeeze and the like: an axis is in [-rank, rank)",
    )


def needs_reals(ops: str) -> Gap:
    return Gap(
        ops,
        dtypes=COMPLEX,
        reason="it takes bools, and a cast drops the imaginary part",
        source="tf.math.logical_not and tf.cast",
    )


def not_promoted(ops: str, *operands: str) -> Gap:
    """The tensors among `operands` need one dtype, and the Python numbers its kind or a lower one."""

    def is_promoted(a: Any) -> bool:
        given = [operand for name in operands if (operand := getattr(a, name, None)) is not None]
        dtype, *others = {operand.dtype for operand in given if isinstance(operand, Tensor)}
        kinds = (int, float) if dtype in FORMATS else (bool,) if dtype == "bool" else (int,)
        return bool(others) or any(type(operand) not in (Tensor, *kinds) for operand in given)

    return Gap(
        ops,
        is_promoted,
        "there is no type promotion",
        source="tf.math.add, tf.where and the like: the operands have one type, which a number is cast to",
    )


def like(operand: str, tensor: str) -> str:
    """Not every op gives a Python number the dtype of the other operand."""
    return f"tf.constant({operand}, {tensor}.dtype) if isinstance({operand}, (int, float)) else {operand}"


def along_last(call: str) -> str:
    """`call` works along the last axis of `{x}`."""
    moved = f"on_last_axis(lambda rows: {call.format(x='rows')}, x, dim)"
    return f"({call.format(x='x')}) if dim in (-1, x.ndim - 1) else {moved}"


def _above_rank(rank: int) -> Condition:
    return lambda a: highest_rank(a) > rank


_UNIMPLEMENTED = "tf.errors.UnimplementedError: an op may raise it for valid arguments"

FAMILY = Family(
    exemptions=(
        Leniency(
            FLUSHING,
            "",
            "kernels run with subnormal operands flushed to zero",
            has_subnormals,
            source="TensorFlow's makers chose it, and test for it: "
            "https://github.com/tensorflow/tensorflow/issues/11902, and "
            "https://github.com/openxla/xla/pull/35740",
        ),
        Refusal(
            r"(gradient registry has no entry for: |No gradient defined for operation.*op type: )"
            r"(TruncateMod|RFFT3D|IRFFT3D|Bitcast|Lu|IgammaGradA)",
            "it has no backward",
            "fmod rfftn irfftn view_as_real lu_factor igamma igammac",
            source="tf.no_gradient: an op whose gradient is not implemented must raise",
        ),
        Refusal(
            "^LookupError: Gradient explicitly disabled",
            "its backward declares that it has no derivative",
            "ctc_loss",
            source="tf.raw_ops.PreventGradient, which stands where a second derivative is not implemented",
        ),
        # Many ops broadcast or slice within, or in their backward.
        Refusal(
            r"^UnimplementedError.*Broadcast between .* is not supported yet",
            "a broadcast has at most five axes that cannot be merged",
            when=_above_rank(5),
            source=_UNIMPLEMENTED,
        ),
        Refusal(
            r"^UnimplementedError.*Unhandled input dimensions.*StridedSlice",
            "a slice has at most eight axes",
            when=_above_rank(5),
            source=_UNIMPLEMENTED,
        ),
        Refusal(
            r"^UnimplementedError.*inputs rank not in \[",
            "the rank of a padding is limited",
            "pad",
            _above_rank(5),
            source=_UNIMPLEMENTED,
        ),
        Refusal(
            r"reverse is not implemented for tensors of rank > 8",
            "it takes up to eight axes",
            "flip rot90",
            _above_rank(8),
            source="tf.reverse",
        ),
    ),
)
