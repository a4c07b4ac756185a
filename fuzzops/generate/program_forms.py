"""Other forms of a program: a call in place, a number that changes from call to call, and invalid calls.

Each function takes the fills of one structure.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks.invalid_cases import broken
from fuzzops.checks.probe_check import ProbeCheck
from fuzzops.core import catalogue, graph
from fuzzops.core.case import Call, Case, Ref, members
from fuzzops.core.changing_number import uses, with_number, with_values
from fuzzops.core.compile_options import CompileOptions, Number
from fuzzops.core.dtypes import FLOATS
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.reference.steps import steps

Structure = list[Case]

# A compiler makes a number symbolic at the second call, and may reuse that program from the third.
_CALLS = 4
_FLOATS = (2.0, 3.0, 0.5, 0.25, 1.5, 0.75, 0.125, 5.0, 0.1, 0.9, 1.0, 0.0, -1.0, -2.0, -0.5)
_INTEGERS = (2, 3, 1, 0, 4, 5, -1, -2)
# Of the numbers: those that are read from a tensor, and those that a second call uses too, as an optimiser
# uses its step. A compiler may treat the two uses differently.
_ITEM_SHARE, _SECOND_USE_SHARE = 0.5, 0.6
# The arguments that are tried for one that can take several values.
_ARGUMENTS_TRIED = 3
# Each invalid form of a structure costs a compilation.
_MOST_INVALID_FORMS = 4


def _as_graph(case: Case) -> Case:
    return graph.pruned(graph.as_graph(case, len(steps(case)[0].results or ())))


def _runs(case: Case, adapter: Adapter) -> bool:
    return is_well_typed(case) and is_valid(case) and not adapter.gap(case)


def in_place(cases: Structure, adapter: Adapter) -> Structure:
    """As graphs of one call that writes to its first tensor. Unchanged if the call cannot."""

    def written(case: Case) -> Case:
        call, first = replace(case.calls[0], in_place=True), next(iter(case.tensors))
        return graph.pruned(replace(case, calls=(call,), outputs=(first,)))

    if not (cases[0].tensors and _runs(written(cases[0]), adapter)):
        return cases
    return list(map(written, cases))


def has_numbers(op: str) -> bool:
    """Whether any of its arguments may be one."""
    return any(
        parameter.role != "selector" and any(map(parameter.accepts, (2, 2.0, (2,), (2, 2))))
        for parameter in catalogue.ops()[op].parameters.values()
    )


def _numbers(case: Case) -> Iterator[tuple[str, Any]]:
    for call in case.calls:
        op = catalogue.ops()[call.op]
        for name, value in members(call.args).items():
            if type(value) in (int, float) and op.parameter(name).role != "selector":
                yield name, value


def _with_second_use(case: Case, rng: np.random.Generator) -> Case:
    """A graph in which the number is first an operand of plain arithmetic on another tensor."""
    number = case.compile_options.number
    source = next((tensor for tensor in case.tensors.values() if tensor.dtype in FLOATS), None)
    if not (number and source and steps(case) and steps(case)[0].results):
        return case
    plainest = catalogue.grammar().plainest
    op, args = plainest[rng.integers(len(plainest))]
    given = {"x": Ref("operand"), **dict.fromkeys(args, number.values[-1])}
    call, own = Call(op, catalogue.ops()[op].completed(given), ("outcome",)), _as_graph(case)
    both = replace(
        own,
        tensors={**own.tensors, "operand": source},
        calls=(call, *own.calls),
        outputs=(*own.outputs, "outcome"),
    )
    arguments = tuple(dict.fromkeys([*number.arguments, *args]))
    return graph.pruned(with_number(both, number._replace(arguments=arguments)))


def _values(case: Case, adapter: Adapter, rng: np.random.Generator) -> tuple[float, ...]:
    """Of its number: up to `_CALLS` that the calls can take one after the other."""
    number = case.compile_options.number
    assert number
    parameters = (
        catalogue.ops()[call.op].parameter(name) for call in case.calls for name in uses(call, number)
    )
    # A default of 1 may stand for a float.
    takes_floats = all(parameter.role == "scalar" for parameter in parameters) and any(
        tensor.dtype in FLOATS for tensor in case.tensors.values()
    )
    pool = _FLOATS if takes_floats or type(number.values[0]) is float else _INTEGERS
    values: tuple[float, ...] = ()
    for place in rng.permutation(len(pool)):
        if len(values) < _CALLS and _runs(with_values(case, (*values, pool[place])), adapter):
            values += (pool[place],)
    return values


def with_changing_number(cases: Structure, adapter: Adapter, rng: np.random.Generator) -> Structure:
    """The first fills make one call each, and the rest repeat the last. Empty if no number can change."""
    assert adapter.mode
    numbers = list(_numbers(cases[0]))
    is_item = bool(adapter.mode.item) and rng.random() < _ITEM_SHARE
    for place in rng.permutation(len(numbers))[:_ARGUMENTS_TRIED]:
        name, value = numbers[place]
        fills = [with_number(case, Number((value,), (name,), is_item)) for case in cases]
        if len(values := _values(fills[0], adapter, rng)) < 2:
            continue
        fills += fills[-1:] * (len(values) - len(fills))
        fills = [with_values(case, values[: count + 1]) for count, case in enumerate(fills)]
        if rng.random() < _SECOND_USE_SHARE:
            seed = rng.integers(2**63)
            longer = [_with_second_use(case, np.random.default_rng(seed)) for case in fills]
            if _runs(longer[len(values) - 1], adapter):
                return longer
        return fills
    return []


def invalid_forms(cases: Structure, rng: np.random.Generator) -> list[Structure]:
    """Those that differ only in their values share a compilation."""
    found: dict[str, Structure] = {}
    for case in filter(None, (broken(case, rng) for case in cases)):
        types = [(tensor.dtype, tensor.shape, tensor.strides) for tensor in case.tensors.values()]
        found.setdefault(repr((case.calls, types, case.probe)), []).append(case)
    return sorted(found.values(), key=len, reverse=True)[:_MOST_INVALID_FORMS]


def probed_forms(
    cases: Sequence[Case], check: ProbeCheck, adapter: Adapter, rng: np.random.Generator
) -> list[list[Case]]:
    """The fills that `check` wants, all with one probe, since it compiles a function for each."""
    if not (listed := check.probes(cases[0].op, [adapter])):
        return []
    form = str(rng.choice(listed))
    probed = (check.probed(replace(case, compile_options=CompileOptions()), form, rng) for case in cases)
    wanted = [case for case in probed if case.probe]
    return [[replace(case, probe=wanted[0].probe) for case in wanted]] if wanted else []
