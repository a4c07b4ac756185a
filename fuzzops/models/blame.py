"""Names the optimisation level and the pass behind a failure."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from fuzzops.models.jobs import Bench, Plan, Transcript


@dataclass(frozen=True)
class Blame:
    level: str = ""
    """The lowest that fails, for an engine with levels."""
    guilty: str = ""
    """The pass with which the failure begins, as the passes are switched on in their order."""
    cured: bool = False
    """Whether the failure is gone when that pass alone is left out."""


def blame(bench: Bench, plan: Plan, fails: Callable[[Transcript], bool], needed: Collection[str]) -> Blame:
    """`needed` are the passes that even the plain variant runs."""
    suspect, level = plan, ""
    for variant in plan.variant.levels or (plan.variant,):
        suspect = replace(plan, variant=variant)
        if fails(transcript := bench.run(suspect)):
            level = variant.name if plan.variant.levels else ""
            break
    else:
        return Blame()
    passes: Sequence[str] = [name for name in transcript.passes if name not in needed]

    def fails_with_first(count: int) -> bool:
        return fails(bench.run(replace(suspect, without=passes[count:])))

    count = bisect_left(range(len(passes)), True, key=fails_with_first)
    if not count:
        return Blame(level)
    guilty = passes[count - 1]
    cured = bench.run(replace(plan, without=[guilty]))
    return Blame(level, guilty, not cured.faults and not fails(cured))
