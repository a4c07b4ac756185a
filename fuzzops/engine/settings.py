"""What a run is asked to do."""

from dataclasses import dataclass
from pathlib import Path

from fuzzops import dtypes
from fuzzops.finding import CHECKS
from fuzzops.target import Target


@dataclass(frozen=True)
class Settings:
    ops: tuple[str, ...]
    seed: int
    corpus: Path
    targets: tuple[Target, ...] = ()
    """Empty: every installed framework on every device."""
    budget: float | None = None
    max_cases: int | None = None
    dtypes: tuple[str, ...] = dtypes.ALL
    checks: tuple[str, ...] = CHECKS
    jobs: int = 1
