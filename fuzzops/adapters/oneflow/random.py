"""OneFlow: the random family."""

from fuzzops.adapters.family import Family

_NEW = "dtype=getattr(flow, dtype), device=device"

FAMILY = Family(
    seed="flow.manual_seed(seed)",
    spellings={
        **{f"dropout{rank}": f"F.dropout{rank}(x, p, training)" for rank in ("", "1d", "2d", "3d")},
        "rand": f"flow.rand(shape, {_NEW})",
        "randn": f"flow.randn(shape, {_NEW})",
        "randint": f"flow.randint(low, high, shape, {_NEW})",
        "randperm": f"flow.randperm(n, {_NEW})",
        "uniform": "flow.zeros_like(x).uniform_(low, high)",
        "exponential": "flow.zeros_like(x).exponential_(lambd)",
        "bernoulli": """flow.bernoulli(x, dtype=x.dtype) if p is None
            else flow.bernoulli(x, p=p, dtype=x.dtype)""",
        "multinomial": "flow.multinomial(x, num_samples, replacement)",
        "gumbel_softmax": "F.gumbel_softmax(x, tau=tau, dim=dim, hard=hard)",
    },
)
