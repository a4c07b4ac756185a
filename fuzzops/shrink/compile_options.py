"""Takes a mode's features away from a case: weights, dynamic axes, options and a changing number."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fuzzops.core.case import Case
from fuzzops.core.changing_number import number_of, with_number, with_values
from fuzzops.core.compile_options import NO_COMPILE_OPTIONS, Dimension


def _with(case: Case, **changes: Any) -> Case:
    return replace(case, compile_options=replace(case.compile_options, **changes))


def _less(items: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    if len(items) > 1:
        yield ()
    yield from (items[:place] + items[place + 1 :] for place in range(len(items)))


def _simpler_number(case: Case) -> Iterator[Case]:
    if not (number := number_of(case)):
        return
    values = number.values
    yield with_number(case, None)
    if number.is_item:
        yield with_number(case, number._replace(is_item=False))
    yield from (with_values(case, values[-count:]) for count in range(1, len(values)))
    yield from (with_values(case, values[:count]) for count in range(2, len(values)))
    # Compilers have their own code for 0 and 1.
    plain = tuple(type(values[0])(2 + place) for place in range(len(values)))
    if plain != values:
        yield with_values(case, plain)


def simpler_compile_options(case: Case) -> Iterator[Case]:
    compile_options = case.compile_options
    if not compile_options:
        return
    yield replace(case, compile_options=NO_COMPILE_OPTIONS)
    yield from _simpler_number(case)
    yield from (_with(case, dynamic=less) for less in _less(compile_options.dynamic))
    yield from (_with(case, stored=less) for less in _less(compile_options.stored))
    yield from (_with(case, choices=less) for less in _less(compile_options.choices))
    for place, choice in enumerate(compile_options.choices):
        for less in filter(None, _less(choice.value)) if isinstance(choice.value, tuple) else ():
            choices = (
                *compile_options.choices[:place],
                choice._replace(value=less),
                *compile_options.choices[place + 1 :],
            )
            yield _with(case, choices=choices)
    if any(dimension.first > 2 for dimension in compile_options.dynamic):
        yield _with(
            case, dynamic=tuple(Dimension(dimension.axes, 2) for dimension in compile_options.dynamic)
        )
