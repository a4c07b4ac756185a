"""PaddlePaddle: the creation family."""

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

_SHAPE = "paddle.to_tensor(shape, 'int64')"

FAMILY = Family(
    spellings={
        "empty": """(new := paddle.empty(list(shape), dtype, requires_grad=requires_grad)),
            not new.stop_gradient""",
        "cast": "paddle.cast(x, dtype)",
        "cast_scale": Fused("paddle.cast(x, dtype) * scale"),
        "zeros": "paddle.zeros(list(shape), dtype)",
        "ones": "paddle.ones(list(shape), dtype)",
        "full": "paddle.full(list(shape), fill_value, dtype)",
        "zeros_like": "paddle.zeros_like(x, dtype)",
        "empty_like": "(paddle.empty_like(x, dtype),)",
        "ones_like": "paddle.ones_like(x, dtype)",
        "full_like": "paddle.full_like(x, fill_value, dtype)",
        "arange": "paddle.arange(start, end, step, dtype)",
        "linspace": "paddle.linspace(start, end, steps, dtype)",
        "logspace": "paddle.logspace(start, end, steps, base, dtype)",
        "eye": "paddle.eye(n, m, dtype)",
        "one_hot": "F.one_hot(x, num_classes)",
    },
    out="zeros ones full arange linspace eye",
    variants={
        "zeros_like": [Variant(IN_PLACE, "x.zero_()")],
        "full_like": [Variant(IN_PLACE, "x.fill_(fill_value)")],
        "full": [
            Variant(
                "with a tensor as the shape", f"paddle.full({_SHAPE}, fill_value, dtype)", lambda a: a.shape
            )
        ],
    },
    exemptions=(
        Gap(
            "one_hot",
            lambda a: (a.on_value, a.off_value) != (1, 0),
            "the values are always 1 and 0",
            source="the signature of F.one_hot",
        ),
        Convention(
            "one_hot",
            lambda _: {"dtype": "float32"},
            "the result is documented to be float32",
            source="F.one_hot: Returns",
        ),
        Convention(
            "full",
            lambda a: {"dtype": "float32"} if a.dtype is None and type(a.fill_value) is int else {},
            "an integer too is documented to give the default float dtype",
            source="paddle.full: dtype",
        ),
    ),
)
