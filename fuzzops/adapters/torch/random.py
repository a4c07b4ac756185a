"""PyTorch: the random family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

_NEW = "dtype=getattr(torch, dtype), device=device"
_FILLS = {
    "uniform": "uniform_(low, high)",
    "log_normal": "log_normal_(mean, std)",
    "exponential": "exponential_(lambd)",
    "cauchy": "cauchy_(median, sigma)",
    "geometric": "geometric_(p)",
}
_DROPOUTS = ("dropout", "dropout1d", "dropout2d", "dropout3d", "alpha_dropout", "feature_alpha_dropout")

FAMILY = Family(
    seed="torch.manual_seed(seed)",
    spellings={
        **{op: f"torch.empty_like(x).{call}" for op, call in _FILLS.items()},
        **{op: f"F.{op}(x, p, training)" for op in _DROPOUTS},
        "rand": f"torch.rand(shape, {_NEW})",
        "randn": f"torch.randn(shape, {_NEW})",
        "randint": f"torch.randint(low, high, shape, {_NEW})",
        "randperm": f"torch.randperm(n, {_NEW})",
        "normal": "torch.normal(mean, std)",
        "bernoulli": "torch.bernoulli(x) if p is None else torch.bernoulli(x, p)",
        "poisson": "torch.poisson(x)",
        "multinomial": "torch.multinomial(x, num_samples, replacement)",
        "rrelu": "F.rrelu(x, lower, upper, training)",
        "gumbel_softmax": "F.gumbel_softmax(x, tau, hard, dim=dim)",
    },
    out="rand randn randint randperm normal multinomial",
    variants={
        **{op: [Variant(IN_PLACE, f"x.{call}")] for op, call in _FILLS.items()},
        **{op: [Variant(IN_PLACE, f"F.{op}(x, p, training, inplace=True)")] for op in _DROPOUTS},
        "bernoulli": [Variant(IN_PLACE, "x.bernoulli_(x.clone() if p is None else p)")],
        "rrelu": [Variant(IN_PLACE, "F.rrelu(x, lower, upper, training, inplace=True)")],
    },
)
