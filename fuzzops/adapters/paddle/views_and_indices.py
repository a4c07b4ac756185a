"""PaddlePaddle: writes to views, segments, and lists of coordinates and of tuples."""

from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.segments import SEGMENT_IDS, SEGMENTS_BY_IDS
from fuzzops.adapters.subscripts import counts_from_the_end

FAMILY = Family(
    spellings={
        "slice_scatter": """paddle.slice_scatter(
        x, src, [dim], [start or 0], [max(x.shape) if end is None else end], [step])""",
        "select_scatter": "paddle.select_scatter(x, src, dim, index)",
        # The offset counts bytes.
        "as_strided": """paddle.as_strided(
        x.flatten().clone(), size, stride, storage_offset * x.element_size())""",
        "segment_reduce": f"""getattr(paddle.geometric, 'segment_' + reduce)(
        x, paddle.to_tensor({SEGMENT_IDS}))""",
        "take_along_dim": "paddle.take_along_axis(x, index, dim)",
        **{op: f"paddle.{op}(row, col, offset, dtype)" for op in ("tril_indices", "triu_indices")},
        "combinations": "paddle.combinations(x, r, with_replacement)",
        "cartesian_prod": "paddle.cartesian_prod(list(tensors))",
        "column_stack": "paddle.column_stack(list(tensors))",
        "view_as_complex": "paddle.as_complex(x)",
    },
    out="take_along_dim",
    exemptions=(
        SEGMENTS_BY_IDS,
        Refusal(
            r"only support 'as_strided\(\)' in dynamic graph mode",
            "only eager tensors have strides",
            "as_strided",
            modes="!eager",
            source="paddle.as_strided is declared dygraph_only",
        ),
        Gap(
            "segment_reduce",
            lambda a: a.reduce == "prod",
            "there is no product of segments",
            source="the API of paddle.geometric",
        ),
        Gap(
            "take_along_dim",
            lambda a: a.dim is None,
            "there must be an axis",
            source="the signature of paddle.take_along_axis",
        ),
        Leniency(
            "invalid",
            "take_along_dim",
            "negative indices count from the end",
            counts_from_the_end,
            source="paddle.take_along_axis gives an index no lower limit",
        ),
    ),
)
