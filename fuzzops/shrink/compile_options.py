"""Takes a mode's features away from a case: weights, dynamic axes and options."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fuzzops.core.case import Case
from fuzzops.core.compile_options import UNSTAGED, Dimension


def _with(case: Case, **changes: Any) -> Case:
    return replace(case, staging=replace(case.staging, **changes))


def _less(items: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    if len(items) > 1:
        yield ()
    yield from (items[:place] + items[place + 1 :] for place in range(len(items)))


def plainer_staging(case: Case) -> Iterator[Case]:
    staging = case.staging
    if not staging:
        return
    yield replace(case, staging=UNSTAGED)
    yield from (_with(case, dynamic=less) for less in _less(staging.dynamic))
    yield from (_with(case, stored=less) for less in _less(staging.stored))
    yield from (_with(case, choices=less) for less in _less(staging.choices))
    for place, choice in enumerate(staging.choices):
        for less in filter(None, _less(choice.value)) if isinstance(choice.value, tuple) else ():
            choices = (*staging.choices[:place], choice._replace(value=less), *staging.choices[place + 1 :])
            yield _with(case, choices=choices)
    if any(each.first > 2 for each in staging.dynamic):
        yield _with(case, dynamic=tuple(Dimension(each.axes, 2) for each in staging.dynamic))
