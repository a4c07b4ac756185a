"""What a run is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fuzzops import catalogue, dtypes
from fuzzops.backend import Backend
from fuzzops.errors import UsageError
from fuzzops.finding import CHECKS
from fuzzops.target import Target

MOST_NODES = 10


@dataclass(frozen=True)
class Settings:
    ops: tuple[str, ...]
    """Empty with a file of kernels, which may bring ops of its own. Then `op_globs` chooses."""
    seed: int
    corpus: Path
    targets: tuple[Target, ...] = ()
    """Empty: every installed framework on every device."""
    budget: float | None = None
    max_cases: int | None = None
    dtypes: tuple[str, ...] = dtypes.ALL
    checks: tuple[str, ...] = CHECKS
    jobs: int = 1
    baselines: tuple[Target, ...] = ()
    """With any, only what is worse than there is a finding."""
    backends: tuple[Backend, ...] = ()
    op_globs: tuple[str, ...] = ()
    nodes: range | None = None
    """How many calls a case has. By default one in eager mode, and up to `MOST_NODES` in the others."""
    choices: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """For options of the modes, the only values to draw."""
    all_ops: tuple[str, ...] = ()
    """For a job that has a share of the ops: those of the run, of which it makes graphs."""


def chosen_ops(globs: Sequence[str], allowed: Sequence[str]) -> tuple[str, ...]:
    ops = tuple(op for op in catalogue.select(globs) if set(allowed) & set(catalogue.ops()[op].dtypes))
    if not ops:
        raise UsageError(f"none of the chosen ops takes {' or '.join(allowed)}.")
    return ops
