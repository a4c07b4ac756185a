"""The questions that adapters ask about an optimiser's step."""

from typing import Any

from fuzzops.adapters.calls import Condition


def uses_any(options: str) -> Condition:
    """The condition that one of these arguments is given, and is not zero."""

    def condition(call: Any) -> bool:
        return any(getattr(call, name, None) for name in options.split())

    return condition
