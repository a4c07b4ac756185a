"""Every check. A new one is a file beside this, and a line here."""

from functools import lru_cache
from importlib import import_module

from fuzzops.checks.check import Check
from fuzzops.checks.probe_check import ProbeCheck
from fuzzops.core.case import UPSTREAM_LAYOUTS
from fuzzops.core.probes import VARIANTS

# Each of these modules has a `CHECK`.
_MODULES = (
    "forward",
    "gradient",
    "differential",
    "purity",
    "determinism",
    "variants",
    "sequence",
    "opcheck",
    "forward_ad",
    "second_derivative",
    "vmap",
    "metadata",
    "distribution",
    "invalid",
    "long_reduction",
)

_ALL: list[Check] = [import_module(f"fuzzops.checks.{module}").CHECK for module in _MODULES]
BY_NAME = {check.name: check for check in _ALL}
CHECKS = tuple(BY_NAME)
"""Their names."""
PROBE_CHECKS = {check.name: check for check in _ALL if isinstance(check, ProbeCheck)}
PLAIN_CHECKS = frozenset(CHECKS) - set(PROBE_CHECKS)
"""The names of those that judge the plain call."""


@lru_cache(maxsize=256)
def check_of(probe: str) -> ProbeCheck | None:
    """None where only the plain checks judge. A variant's name is its adapter's choice, and may be any."""
    if probe in ("", *UPSTREAM_LAYOUTS):
        return None
    return PROBE_CHECKS.get(probe.partition(" ")[0], PROBE_CHECKS[VARIANTS])
