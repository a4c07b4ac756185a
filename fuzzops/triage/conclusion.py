"""Where the examination of a failure has ended."""

from typing import NamedTuple

from fuzzops.checks.result import Result
from fuzzops.core.finding import Finding


class Conclusion(NamedTuple):
    finding: Finding | None = None
    """The entry that explains the failure. With neither this nor `other`, it is excused."""
    other: Result | None = None
    """The failure that it has turned out to be."""
    trigger: frozenset[str] = frozenset()
    """What it needs, if it was shrunk."""
    is_new: bool = False


EXCUSED = Conclusion()
