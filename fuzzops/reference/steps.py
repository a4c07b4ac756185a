"""A case call by call, and an adapter that is asked about each of those."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from fuzzops.adapters.adapter import Adapter, Variant
from fuzzops.core import catalogue, dtypes, probes
from fuzzops.core.case import Case, Tensor, with_members
from fuzzops.core.graph import Step
from fuzzops.core.limits import PROFILES_KEY
from fuzzops.core.op import Invalid, Unspecified
from fuzzops.reference.aliasing import Memory
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.graph import CALLS_KEY

UNDEFINED = "a step of the graph has no defined result"
UNSUITED = "by the framework's conventions a result does not suit the next call"

ReferenceKwargs = Callable[[Case], dict[str, Any]]

_FOUND: WeakKeyDictionary[Case, tuple[Step, ...]] = WeakKeyDictionary()


def _stored(result: Ball | Unspecified) -> Tensor:
    if isinstance(result, Unspecified):
        return Tensor(result.dtype, np.zeros(result.shape, dtypes.CARRIER[result.dtype]))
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


def _steps(case: Case, reference_kwargs: ReferenceKwargs) -> tuple[Step, ...]:
    try:
        with np.errstate(all="ignore"):
            return _walked(case, reference_kwargs) if case.is_graph else (_step(case, reference_kwargs),)
    except Invalid:
        return ()


def steps(case: Case) -> tuple[Step, ...]:
    """Empty for a graph that is not valid, or not defined, once its intermediates are rounded."""
    if case not in _FOUND:
        _FOUND[case] = _steps(case, lambda _: {})
    return _FOUND[case]


def calls_of(case: Case) -> list[Case]:
    return [step.case for step in steps(case)] if case.is_graph else [case]


@dataclass(frozen=True, kw_only=True)
class GraphAdapter(Adapter):
    """An adapter for graphs and for its mode too."""

    @staticmethod
    def of(adapter: Adapter) -> "GraphAdapter":
        return GraphAdapter(**{field.name: getattr(adapter, field.name) for field in fields(adapter)})

    @cached_property
    def _found(self) -> WeakKeyDictionary[Case, tuple[Step, ...]]:
        return WeakKeyDictionary()

    def _own_steps(self, graph: Case) -> tuple[Step, ...]:
        """A convention may change the dtype of a result, and so the calls that take it."""
        if graph not in self._found:
            differs = any(
                self.reference_kwargs(step.case).keys() - {PROFILES_KEY} for step in steps(graph)[:-1]
            )
            self._found[graph] = _steps(graph, self.reference_kwargs) if differs else steps(graph)
        return self._found[graph]

    def _gap_of_step(self, step: Step) -> str | None:
        if reason := super().gap(step.case):
            return reason
        for result in step.results or ():
            if result.dtype not in self.dtypes:
                return f"{self.name} has no {result.dtype}"
        if step.case.probe == probes.IN_PLACE and not self.variant(step.case):
            return "the call has no form in place"
        if step.is_shared and self.mode and not self.mode.aliases:
            return "a write does not show in views"
        return None

    def _gap_of_graph(self, graph: Case) -> str | None:
        if not (found := steps(graph)):
            return UNDEFINED
        if reason := next(filter(None, map(self._gap_of_step, found)), None):
            return reason
        if not (own := self._own_steps(graph)):
            return UNSUITED
        if own is not found and (reason := next(filter(None, map(self._gap_of_step, own)), None)):
            return reason
        try:
            if CALLS_KEY in (reference_kwargs := self.reference_kwargs(graph)):
                Expectation(graph, reference_kwargs)
        except Invalid:
            return UNSUITED
        return None

    def _gap_of_compile_options(self, case: Case) -> str | None:
        assert self.mode
        options = {option.name: option for option in self.mode.options}
        for name, value, tensor in case.compile_options.choices:
            option = options.get(name)
            fits = option and (isinstance(value, tuple) if option.several else value in option.values)
            if option and not (fits and option.per_tensor == bool(tensor)):
                return f"the option {name} cannot be {value}"
        if case.compile_options.dynamic and not self.mode.dynamic:
            return "the mode has no dynamic shapes"
        return self.mode.unable(case)

    def gap(self, case: Case) -> str | None:
        reason = self._gap_of_graph(case) if case.is_graph else super().gap(case)
        if reason or not self.mode:
            return reason
        if not case.is_graph and any(step.results == () for step in steps(case)):
            return "the call has no results"
        if case.compile_options.dynamic and (
            reason := self.gap(
                replace(case.example(), compile_options=replace(case.compile_options, dynamic=()))
            )
        ):
            return reason
        return self._gap_of_compile_options(case)

    def reference_kwargs(self, case: Case) -> dict[str, Any]:
        if not case.is_graph:
            return super().reference_kwargs(case)
        own = [self.reference_kwargs(step.case) for step in self._own_steps(case)]
        profiles = max((kwargs.pop(PROFILES_KEY, ()) for kwargs in own), key=len, default=())
        whole = {PROFILES_KEY: profiles} if profiles else {}
        return whole | {CALLS_KEY: tuple(tuple(kwargs.items()) for kwargs in own)} if any(own) else whole

    def refusal(self, case: Case, message: str) -> str | None:
        return next(filter(None, (Adapter.refusal(self, call, message) for call in calls_of(case))), None)

    def waives(self, case: Case, device: str) -> bool:
        return any(Adapter.waives(self, replace(call, probe=case.probe), device) for call in calls_of(case))

    def variant(self, case: Case) -> Variant | None:
        return None if case.is_graph else super().variant(case)
