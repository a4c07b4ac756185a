"""The variant that repeats a case's rows past 2^31 elements, where a 32-bit index wraps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fuzzops.adapters import tiling
from fuzzops.adapters.adapter import Variant
from fuzzops.core.outcome import Outcome

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun


def last_rows(run: CaseRun, variant: Variant, args: dict[str, Any]) -> Outcome | None:
    """In the worker. They should be the result of the case itself."""
    framework, case = run.framework, run.case
    with run.without_memory_limit():
        # A fault of the repeating itself is not this op's.
        for name, source in tiling.sources(case, run.adapter.tiled).items() if run.verify else ():
            run.begin("inputs")
            if run.changed({name: framework.evaluate(tiling.last_rows(case, source), **args)}):
                return None
            run.begin("probe")
        return Outcome((framework.download(framework.evaluate(variant.template, **args)),))
