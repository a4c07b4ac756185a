"""A number that is an input of a program, which is called once for each of its values.

Each call is a case of its own. Its arguments hold the last value, so references need not know of this.
"""

from collections.abc import Iterator
from dataclasses import replace

from fuzzops.core.case import Call, Case, members, with_members
from fuzzops.core.compile_options import Number

MOST_CALLS = 8
FEATURES = ("a number as an input", "a changing number", "a third call", "a fourth call")
"""For a number with at least one value, two, three and four."""
ITEM = "item()"


def uses(call: Call, number: Number | None) -> list[str]:
    """The arguments of `call`, or members of them, that are the number."""
    if not number:
        return []
    given, last = members(call.args), repr(number.values[-1])
    return [name for name in number.arguments if repr(given.get(name)) == last]


def number_of(case: Case) -> Number | None:
    """None too if shrinking has left no call that uses it."""
    number = case.compile_options.number
    return number if any(uses(call, number) for call in case.calls) else None


def with_number(case: Case, number: Number | None) -> Case:
    return replace(case, compile_options=replace(case.compile_options, number=number))


def with_values(case: Case, values: tuple[float, ...]) -> Case:
    """The last of these calls of the same program."""
    number = case.compile_options.number
    assert number
    calls = tuple(
        replace(call, args=with_members(call.args, dict.fromkeys(uses(call, number), values[-1])))
        for call in case.calls
    )
    return with_number(replace(case, calls=calls), number._replace(values=values))


def earlier_calls(case: Case) -> list[Case]:
    values = number.values if (number := number_of(case)) else ()
    return [with_values(case, values[:count]) for count in range(1, len(values))]


def features(case: Case) -> Iterator[str]:
    if number := number_of(case):
        yield from FEATURES[: len(number.values)]
        if number.is_item:
            yield ITEM
