"""What a check is. Workers import the checks too, so their files keep to the workers' import rule."""

from fuzzops.checks.reproducer import Reproducer


class Check:
    """Most are a `ProbeCheck`. The others judge the plain call, which every case makes."""

    name: str
    """As `--check` takes it. It is stored in findings, and hashed into their ids."""
    reproducer: type[Reproducer] = Reproducer
    explanation = ""
    """Why a result that fails is a bug, if the reason is not that it lies outside its bound."""
