"""PyTorch: special functions."""

from fuzzops.adapters.family import Family

_WITH_TWINS = "erf erfc erfinv lgamma digamma i0 sinc"

FAMILY = Family(
    spellings={
        **{name: f"torch.{name}(x)" for name in _WITH_TWINS.split()},
        **{name: f"torch.special.{name}(x)" for name in ("i0e", "i1", "i1e")},
        "logit": "torch.logit(x, eps)",
    },
    in_place=f"{_WITH_TWINS} logit",
    out=f"{_WITH_TWINS} logit i0e i1 i1e",
)
