"""OneFlow: special functions."""

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={name: f"flow.{name}(x)" for name in ("erf", "erfc", "erfinv", "lgamma")},
    in_place="erfinv",
    exemptions=[Refusal("The gradient function for op erfinv is not found", "it has no backward", "erfinv")],
)
