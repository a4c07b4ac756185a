"""OneFlow: special functions."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={name: f"flow.{name}(x)" for name in ("erf", "erfc", "erfinv", "lgamma")},
    in_place="erfinv",
)
