"""Names the optimisation level and the pass behind a failure."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from fuzzops.execute.pass_bisection import first_failing_pass
from fuzzops.models.executor import ModelExecutor, RunRecord, RunSpec


@dataclass(frozen=True)
class Blame:
    level: str = ""
    """The lowest that fails, for an engine with levels."""
    culprit: str = ""
    """The pass with which the failure begins, as the passes are switched on in their order."""
    cured: bool = False
    """Whether the failure is gone when that pass alone is left out."""


def blame(
    executor: ModelExecutor, spec: RunSpec, fails: Callable[[RunRecord], bool], needed: Collection[str]
) -> Blame:
    """`needed` are the passes that even the plain variant runs."""
    suspect, level = spec, ""
    for variant in spec.variant.levels or (spec.variant,):
        suspect = replace(spec, variant=variant)
        if fails(record := executor.run(suspect)):
            level = variant.name if spec.variant.levels else ""
            break
    else:
        return Blame()
    passes: Sequence[str] = [name for name in record.passes if name not in needed]

    def fails_with_first(count: int) -> bool:
        return fails(executor.run(replace(suspect, without=passes[count:])))

    if not (culprit := first_failing_pass(passes, fails_with_first)):
        return Blame(level)
    cured = executor.run(replace(spec, without=[culprit]))
    return Blame(level, culprit, not cured.faults and not fails(cured))
