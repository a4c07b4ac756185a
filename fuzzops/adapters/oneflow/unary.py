"""OneFlow: the unary family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **{name: f"flow.{name}(x)" for name in ("abs", "sqrt", "exp", "tanh")},
    },
)
