"""PaddlePaddle: the movement family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.shared_exemptions import FLOAT_PAD_VALUE

FAMILY = Family(
    spellings={
        "pad": "F.pad(x, list(pad), mode, value, pad_from_left_axis=False)",
        "slice": "x[tuple(map(slice, start, stop, step))]",
        "assign": "paddle.assign(x, out)",
        "flip": "paddle.flip(x, list(dims))",
        "roll": "paddle.roll(x, list(shifts), None if dims is None else list(dims))",
        "rot90": "paddle.rot90(x, k, list(dims))",
    },
    exemptions=(
        FLOAT_PAD_VALUE,
        Gap(
            "pad",
            lambda a: a.mode != "constant" and len(a.pad) != 2 * (a.x.ndim - 2),
            "this mode needs a batch axis and a channel axis",
            source="F.pad: note 3",
        ),
        Refusal(
            r"dimension must be in \[3, 4, 5\]",
            "padding all but two axes needs rank 3 to 5",
            "pad",
            lambda a: not 3 <= a.x.ndim <= 5,
            source="F.pad: note 3",
        ),
        Refusal(
            r"'paddings' should >= 0",
            "padding does not crop",
            "pad",
            lambda a: min(a.pad) < 0,
            source="F.pad: pad is the size of the padding",
        ),
        Refusal(
            r"\(axes\) should be",
            "x must have an axis",
            "flip",
            lambda a: not a.x.ndim,
            source="paddle.flip: axis names axes of x, and a 0-d tensor has none",
        ),
    ),
    variants={
        "slice": [
            Variant(
                "as paddle.strided_slice",
                """paddle.strided_slice(x, list(range(len(step))), [n or 0 for n in start],
        [x.shape[axis] if n is None else n for axis, n in enumerate(stop)], list(step))""",
                lambda a: min(a.step) > 0 and all(abs(n or 0) < 2**31 for n in a.start + a.stop),
            )
        ],
        "assign": [Variant("as Tensor.clone", "x.clone()")],
    },
)
