"""What a run is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, dtypes
from fuzzops.core.backend import Backend
from fuzzops.core.errors import UsageError
from fuzzops.core.target import Target
from fuzzops.workloads.reading import Ban, Entry

MOST_NODES = 10
"""The calls of a graph, by default. Errors add up along one, until little can be judged."""
# The others test the forward kernels that a framework chooses only when no gradient is wanted.
_BACKWARD_SHARE = 0.5
# With fewer ops than so many for each part, the parts' work would be too uneven.
_FEWEST_OPS_PER_PART = 2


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
    dtypes: tuple[str, ...] = dtypes.STORED
    checks: tuple[str, ...] = CHECKS
    jobs: int = 1
    """On each machine. With 0, as many as suit it."""
    most_jobs: int = 0
    """The cores that a cluster has given it, if it runs on one."""
    baselines: tuple[Target, ...] = ()
    """With any, only what is worse than there is a finding."""
    backends: tuple[Backend, ...] = ()
    op_globs: tuple[str, ...] = ()
    nodes: range | None = None
    """How many calls a case has. By default one in eager mode, and up to `MOST_NODES` in the others."""
    choices: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """For options of the modes, the only values to draw."""
    all_ops: tuple[str, ...] = ()
    """For a shard or a job that has a share of the ops: those of the run, of which it makes graphs."""
    stream: tuple[int, ...] = ()
    """Tells apart the shards, nodes and jobs that have one seed."""
    state: Path | None = None
    """Where what guides the search is kept between runs."""
    large: bool = False
    sanitizer: str = ""
    """The program that findings on a GPU are replayed under."""
    ray: str = ""
    """The address of the cluster to run on."""
    workload: tuple[Entry, ...] = ()
    """With any, these calls and their mutations take the place of the ops' own cases."""
    spare: tuple[Entry, ...] = ()
    """For a part that has got none of those: all of them, to mutate."""
    bans: tuple[Ban, ...] = ()
    shows_values: bool = False
    guided: bool = True
    measured: bool = False
    """Only benchmarks change these two."""

    @property
    def has_workload(self) -> bool:
        return bool(self.workload or self.spare)

    @property
    def is_timed(self) -> bool:
        """Otherwise cases are counted in place of seconds, so that a seed repeats the run."""
        return self.max_cases is None

    @property
    def backward(self) -> float:
        """The share of the cases that ask for gradients."""
        if self.checks == ("gradient",):
            return 1.0
        return _BACKWARD_SHARE if "gradient" in self.checks or "forward" not in self.checks else 0

    def part(self, number: int, count: int) -> "Settings":
        """Parts get different ops where there are enough, so that no two shrink the same bug."""
        ops = self.ops[number::count] if len(self.ops) >= _FEWEST_OPS_PER_PART * count else self.ops
        own = replace(self, ops=ops, all_ops=self.all_ops or self.ops, stream=(*self.stream, number))
        return own.with_calls_of(number, count)

    def with_calls_of(self, number: int, count: int) -> "Settings":
        calls = self.workload[number::count]
        return replace(self, workload=calls, spare=() if calls else self.workload or self.spare)

    def with_cases_of(self, number: int, count: int) -> "Settings":
        cases = self.max_cases
        return replace(self, max_cases=cases and cases // count + (number < cases % count))


def chosen_ops(globs: Sequence[str], allowed: Sequence[str]) -> tuple[str, ...]:
    ops = tuple(op for op in catalogue.select(globs) if set(allowed) & set(catalogue.ops()[op].dtypes))
    if not ops:
        raise UsageError(f"none of the chosen ops takes {' or '.join(allowed)}.")
    return ops
