"""PaddlePaddle: convolutions."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import ANY_TRANSPOSED_STEP, RANKS, names, need_batches, needs_batch

_FORMATS = {1: "NLC", 2: "NHWC", 3: "NDHWC"}


def channels_last(spelling: str, data_format: str) -> str:
    """`spelling` is a call whose first argument is `x`, and `data_format` a template."""
    call = spelling.replace("(x,", "(x.moveaxis(1, -1),", 1).removesuffix(")")
    return f"{call}, data_format={data_format}).moveaxis(-1, 1)"


def layout_variants(spelling: str, rank: int) -> list[Variant]:
    """Other ways to lay out the image and the padding."""
    each_side = spelling.replace(" padding,", " [side for side in padding for _ in range(2)],")
    return [
        Variant("with channels last", channels_last(spelling, repr(_FORMATS[rank]))),
        Variant("with padding for each side", each_side, lambda a: isinstance(a.padding, tuple)),
    ]


def _plain(rank: int) -> str:
    return f"F.conv{rank}d(x, weight, bias, stride, padding, dilation, groups)"


def _transposed(rank: int, size: str = "output_padding") -> str:
    return (
        f"F.conv{rank}d_transpose(x, weight, bias, stride, padding, {size}, groups=groups, dilation=dilation)"
    )


_OUTPUT_SIZE = """output_size=[(n - 1) * s - 2 * p + d * (k - 1) + extra + 1 for n, s, p, d, k, extra
    in zip(x.shape[2:], stride, padding, dilation, weight.shape[2:], output_padding)]"""


def _transposed_variants(rank: int) -> list[Variant]:
    sized = Variant("with output_size", _transposed(rank, _OUTPUT_SIZE))
    return [*layout_variants(_transposed(rank), rank), sized]


FAMILY = Family(
    spellings={
        **{f"conv{n}d": _plain(n) for n in RANKS},
        **{f"conv_transpose{n}d": _transposed(n) for n in RANKS},
        "im2col": "F.unfold(x, kernel_size, stride, padding, dilation)",
        "fold": "F.fold(x, output_size, kernel_size, stride, padding, dilation)",
    },
    variants={
        **{f"conv{n}d": layout_variants(_plain(n), n) for n in RANKS},
        **{f"conv_transpose{n}d": _transposed_variants(n) for n in RANKS},
    },
    exemptions=(
        ANY_TRANSPOSED_STEP,
        *need_batches("conv conv_transpose"),
        needs_batch("im2col", 2),
        needs_batch("fold", 1),
        Gap(
            names("conv_transpose"),
            lambda a: any(extra >= step > 0 for extra, step in zip(a.output_padding, a.stride, strict=True)),
            "the result is documented to grow by less than the stride",
            source="F.conv2d_transpose: the note on the size of the output",
        ),
    ),
)
