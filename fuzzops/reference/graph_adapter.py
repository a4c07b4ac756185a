"""An adapter that is asked about each call of a graph, and about the options of its mode."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from fuzzops.adapters.adapter import Adapter, Variant
from fuzzops.adapters.program import program_of, spells_number
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.changing_number import earlier_calls, number_of
from fuzzops.core.graph import Step
from fuzzops.core.limits import PROFILES_KEY
from fuzzops.core.op import Invalid
from fuzzops.core.other_call import other_call
from fuzzops.reference.expectation import Expectation, has_other_call, is_valid, is_well_typed
from fuzzops.reference.graph import CALLS_KEY
from fuzzops.reference.steps import calls_of, steps, steps_under

_UNDEFINED = "a step of the graph has no defined result"
_NO_OTHER_CALL = "the call has no larger form that is valid"
_UNSUITED = "by the framework's conventions a result does not suit the next call"


@dataclass(frozen=True, kw_only=True)
class GraphAdapter(Adapter):
    @staticmethod
    def of(adapter: Adapter) -> "GraphAdapter":
        return GraphAdapter(**{field.name: getattr(adapter, field.name) for field in fields(adapter)})

    @cached_property
    def _found(self) -> WeakKeyDictionary[Case, tuple[Step, ...]]:
        return WeakKeyDictionary()

    def own_steps(self, graph: Case) -> tuple[Step, ...]:
        """A convention may change the dtype of a result, and so the calls that take it."""
        if graph not in self._found:
            differs = any(
                self.reference_kwargs(step.case).keys() - {PROFILES_KEY} for step in steps(graph)[:-1]
            )
            self._found[graph] = steps_under(graph, self.reference_kwargs) if differs else steps(graph)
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
            return _UNDEFINED
        if reason := next(filter(None, map(self._gap_of_step, found)), None):
            return reason
        if not (own := self.own_steps(graph)):
            return _UNSUITED
        if own is not found and (reason := next(filter(None, map(self._gap_of_step, own)), None)):
            return reason
        try:
            if CALLS_KEY in (reference_kwargs := self.reference_kwargs(graph)):
                Expectation(graph, reference_kwargs)
        except Invalid:
            return _UNSUITED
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
        return self._gap_of_number(case) or self.program_gap(case)

    def _gap_of_number(self, case: Case) -> str | None:
        if not (self.mode and (number := number_of(case))):
            return None
        if not self.mode.takes_numbers or (number.is_item and not self.mode.item):
            return "the mode cannot be given a number in that way"
        if case.compile_options.stored or case.compile_options.dynamic:
            return "a program that takes a number has no weights or dynamic axes"
        if not spells_number(case, steps(case), self, self.device):
            return "the call is not spelt with the number as it is"
        for earlier in earlier_calls(case)[-1:]:
            if not (is_well_typed(earlier) and is_valid(earlier)) or self.gap(earlier):
                return "an earlier call cannot be made"
            if self._compiled_form(earlier) != self._compiled_form(case):
                return "an earlier call needs another program"
        return None

    def _compiled_form(self, case: Case) -> object:
        """With a backward, the calls of a reproducer share their upstream gradients."""
        found = steps(case)
        shapes = [result.shape for step in found for result in step.results or ()] if case.upstream else []
        return program_of(case, found, self, self.device).key, shapes

    def gap(self, case: Case) -> str | None:
        reason = self._gap_of_graph(case) if case.is_graph else super().gap(case)
        if not reason and case.probe in probes.LARGER:
            reason = super().gap(other_call(case)) if has_other_call(case) else _NO_OTHER_CALL
        if not reason and self.is_kernel and case.probe == probes.UNCOVERED:
            reason = "a kernel need not take what its op does not"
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
        own = [self.reference_kwargs(step.case) for step in self.own_steps(case)]
        profiles = max((kwargs.pop(PROFILES_KEY, ()) for kwargs in own), key=len, default=())
        whole = {PROFILES_KEY: profiles} if profiles else {}
        return whole | {CALLS_KEY: tuple(tuple(kwargs.items()) for kwargs in own)} if any(own) else whole

    def refusal(self, case: Case, message: str) -> str | None:
        calls = (
            replace(call, compile_options=case.compile_options, probe=probe)
            for call in calls_of(case)
            for probe in dict.fromkeys((call.probe, case.probe))
        )
        return next(filter(None, (Adapter.refusal(self, call, message) for call in calls)), None)

    def waives(self, case: Case, device: str) -> bool:
        return any(Adapter.waives(self, replace(call, probe=case.probe), device) for call in calls_of(case))

    def variant(self, case: Case) -> Variant | None:
        return None if case.is_graph else super().variant(case)
