"""ONNX Runtime: pooling."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import NO_WINDOW_FITS, names, need_batches, ranked

_WINDOWS = """kernel_shape=kernel_size, strides=kernel_size if stride is None else stride, pads=padding * 2,
    ceil_mode=int(ceil_mode)"""
_MAX_POOL = f"op.MaxPool(x, {_WINDOWS}, dilations=dilation"

FAMILY = Family(
    spellings=ranked(
        {
            "avg_pool": f"op.AveragePool(x, {_WINDOWS}, count_include_pad=int(count_include_pad))",
            "max_pool": f"""with_indices_in_planes(x, {_MAX_POOL}, outputs=2)) if return_indices
            else {_MAX_POOL})""",
            "adaptive_avg_pool": "op.GlobalAveragePool(x)",
            "adaptive_max_pool": "op.GlobalMaxPool(x)",
            "max_unpool": "unpooled(x, indices, kernel_size, stride or kernel_size, padding)",
        }
    ),
    exemptions=(
        *need_batches("avg_pool max_pool max_unpool"),
        Gap(
            "avg_pool2d avg_pool3d",
            lambda a: a.divisor_override is not None,
            "there is no divisor",
            source="ONNX AveragePool",
        ),
        Gap(
            names("adaptive_avg_pool adaptive_max_pool"),
            lambda a: a.output_size != (1,) * (a.x.ndim - 2) or getattr(a, "return_indices", False),
            "only the whole planes of a batch are pooled, with no indices",
            source="ONNX GlobalAveragePool and GlobalMaxPool",
        ),
        NO_WINDOW_FITS,
        Gap(
            names("max_unpool"),
            lambda a: a.output_size is not None,
            "it is left open whether the indices count through the given shape or the default one",
            source="ONNX MaxUnpool: I and output_shape",
        ),
        Leniency(
            "invalid",
            names("max_unpool"),
            "an index may reach into another plane",
            lambda a: breaks("index")(a) and a.x.shape[0] * a.x.shape[1] > 1,
            source="ONNX MaxUnpool: I",
        ),
    ),
)
