"""A case call by call, with the reference's result of each."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from fuzzops.core import catalogue, dtypes, probes
from fuzzops.core.case import Case, with_members
from fuzzops.core.graph import Step
from fuzzops.core.op import Invalid, Unspecified
from fuzzops.core.tensor import Tensor
from fuzzops.reference.aliasing import Memory
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

ReferenceKwargs = Callable[[Case], dict[str, Any]]

_FOUND: WeakKeyDictionary[Case, tuple[Step, ...]] = WeakKeyDictionary()


def _stored(result: Ball | Unspecified) -> Tensor:
    if isinstance(result, Unspecified):
        return Tensor(result.dtype, np.zeros(result.shape, dtypes.NUMPY_DTYPES[result.dtype]))
    return Tensor(result.dtype, dtypes.convert(result.value, result.dtype), requires_grad=result.tracked)


def _step(case: Case, reference_kwargs: ReferenceKwargs) -> Step:
    # A copy, since a value that refers to its key would never be forgotten.
    expected = Expectation(case := replace(case), reference_kwargs(case))
    results = None if expected.outputs is None else tuple(map(_stored, expected.outputs))
    return Step(case, results, expected.is_sequence)


def _ball(tensor: Tensor) -> Ball:
    ball = Ball(tensor.values, tensor.dtype)
    ball.tracked = tensor.requires_grad
    return ball


def _operand(graph: Case, memory: Memory, name: str) -> Tensor:
    """With the layout that it has as an input, or as a view of a tensor."""
    ball, (base, places) = memory.values[name], memory.view(name)
    tensor = _stored(ball)
    owner = graph.tensors.get(base)
    if owner and owner.lazy:
        tensor = replace(tensor, lazy=owner.lazy)
    if owner and owner.strides is not None:
        places = np.tensordot(owner.strides, np.indices(owner.shape), 1).reshape(-1)[places] + owner.offset
    if not places.ndim or not places.size or (places.reshape(-1) == np.arange(places.size)).all():
        return tensor
    offset = int(places.flat[0])
    ends = (places.take(-1, axis).flat[0] - offset for axis in range(places.ndim))
    strides = tuple(int(end // (n - 1)) if n > 1 else 1 for end, n in zip(ends, places.shape, strict=True))
    return replace(tensor, strides=strides, offset=offset)


def _walked(graph: Case, reference_kwargs: ReferenceKwargs) -> tuple[Step, ...]:
    memory, found = Memory(graph, {name: _ball(tensor) for name, tensor in graph.tensors.items()}), []
    for call in graph.calls:
        memory.operands(call)
        operands = {argument: _operand(graph, memory, name) for argument, name in call.operands.items()}
        args = with_members(call.args, operands)
        catalogue.ops()[call.op].check_types(args)
        probe = probes.IN_PLACE if call.in_place else ""
        step = _step(
            Case.of(call.op, args, graph.upstream, probe, seeded=call.seeded, guard=graph.guard),
            reference_kwargs,
        )
        if step.results is None:
            return ()
        shared = call.in_place and memory.is_shared(next(iter(call.operands.values())))
        memory.record(call, tuple(map(_ball, step.results)))
        found.append(step._replace(is_shared=shared))
    return tuple(found)


def steps_under(case: Case, reference_kwargs: ReferenceKwargs) -> tuple[Step, ...]:
    """As `steps`, under a framework's conventions."""
    try:
        with np.errstate(all="ignore"):
            return _walked(case, reference_kwargs) if case.is_graph else (_step(case, reference_kwargs),)
    except Invalid:
        return ()


def steps(case: Case) -> tuple[Step, ...]:
    """Empty for a graph that is not valid, or not defined, once its intermediates are rounded."""
    if case not in _FOUND:
        _FOUND[case] = steps_under(case, lambda _: {})
    return _FOUND[case]


def calls_of(case: Case) -> list[Case]:
    return [step.case for step in steps(case)] if case.is_graph else [case]
