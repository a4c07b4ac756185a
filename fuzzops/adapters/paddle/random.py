"""PaddlePaddle: the random family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE
from fuzzops.core.tensor import Tensor

_DROPOUTS = ("dropout", "dropout2d", "dropout3d", "alpha_dropout", "feature_alpha_dropout")

FAMILY = Family(
    seed="paddle.seed(seed)",
    spellings={
        **{op: f"F.{op}(x, p, training=training)" for op in _DROPOUTS},
        "dropout1d": "F.dropout(x, p, axis=[0, 1], training=training)",
        "rand": "paddle.rand(list(shape), dtype=dtype)",
        "randn": "paddle.randn(list(shape), dtype=dtype)",
        "randint": "paddle.randint(low, high, list(shape), dtype)",
        "randperm": "paddle.randperm(n, dtype)",
        "uniform": "paddle.uniform(paddle.shape(x) if x.ndim else [], x.dtype, low, high)",
        "normal": "paddle.normal(mean, std)",
        "log_normal": "paddle.empty_like(x).log_normal_(mean, std)",
        "exponential": "paddle.empty_like(x).exponential_(lambd)",
        "cauchy": "paddle.empty_like(x).cauchy_(median, sigma)",
        "geometric": "paddle.empty_like(x).geometric_(p)",
        "bernoulli": "paddle.bernoulli(x) if p is None else paddle.bernoulli(x, p)",
        "poisson": "paddle.poisson(x)",
        "multinomial": "paddle.multinomial(x, num_samples, replacement)",
        "rrelu": "F.rrelu(x, lower, upper, training)",
        "gumbel_softmax": "F.gumbel_softmax(x, tau, hard, dim)",
    },
    variants={
        "uniform": [Variant(IN_PLACE, "x.uniform_(low, high)")],
        "exponential": [Variant(IN_PLACE, "x.exponential_(lambd)")],
    },
    exemptions=(
        Convention(
            "rrelu",
            lambda _: {"float32_attributes": True},
            "the bounds of the slope are declared as float attributes",
            source="paddle/phi/api/include/api.h: rrelu",
        ),
        Gap(
            "normal",
            lambda a: isinstance(a.std, Tensor) and a.std.shape != a.mean.shape,
            "the operands do not broadcast",
            source="paddle.normal: the mean and the deviation must have the same number of elements",
        ),
        Gap(
            "dropout dropout_nd rrelu",
            lambda a: a.training,
            "saving a model ends its training mode",
            modes="inference",
            source="paddle.static.save_inference_model saves the program for inference",
        ),
        Refusal(
            "min must less then max",
            "the range is empty",
            "uniform",
            lambda a: a.low == a.high,
            source="paddle.uniform and paddle.Tensor.uniform_ draw from [min, max)",
        ),
        Gap(
            "geometric",
            reason="it takes float32 and float64",
            dtypes="bfloat16",
            source="paddle.Tensor.geometric_, the parameter x",
        ),
    ),
)
