"""A case in a worker, run as a program that its mode has built."""

import gc
import re
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from fuzzops.adapters.program import EAGER, NAME, Program, as_tensor, variables
from fuzzops.core import guards
from fuzzops.core.case import Case
from fuzzops.core.changing_number import earlier_calls, number_of
from fuzzops.core.tensor import Tensor
from fuzzops.worker.framework import unique_name
from fuzzops.worker.run_case import CaseRun, Pullback
from fuzzops.worker.transfer import Transfer

_KEPT = 4
_BUILDS_BETWEEN_COLLECTIONS = 16


class CompiledRun(CaseRun):
    def __init__(
        self, transfer: Transfer, case: Case, verify: bool, send: Callable[[Any], None], program: Program
    ) -> None:
        super().__init__(transfer, case, verify, send)
        self._program, self._mode = program, self.adapter.mode or EAGER
        self._variables = variables(case, program, self._mode)
        self._number = number_of(case)

    def _leaves(self) -> dict[str, Any]:
        return super()._leaves() if self._program.seeded else dict(self.held)

    def _build(self, inputs: list[Any]) -> dict[str, Any]:
        framework, mode, case = self.framework, self._mode, self.case
        framework.builds += 1
        if not framework.builds % _BUILDS_BETWEEN_COLLECTIONS:
            # A dropped program is a cycle of a few objects, so Python is in no hurry. It may hold threads.
            gc.collect()
        name = unique_name(f"{NAME}_{self._program.key}")
        program = framework.define(self._program.source, f"{name}.py", NAME)
        built = {NAME: program, "build_name": name, "numbers": ()}
        if case.compile_options.dynamic:
            held = [(framework.upload(tensor), tensor) for tensor in case.example().tensors.values()]
            backward = bool(self._program.seeded)
            inputs = [
                framework.tracked(own) if backward and tensor.requires_grad else own for own, tensor in held
            ]
        built["compiled"] = framework.evaluate(mode.build, inputs=inputs, **built, **self._variables)
        if case.compile_options.dynamic:
            self._called(built, inputs)
        return built

    def _called(self, built: dict[str, Any], inputs: list[Any]) -> list[Any]:
        if self._mode.before_call:
            self.framework.evaluate(self._mode.before_call, **built, **self._variables)
        return list(built["compiled"](*inputs))

    def _inputs(self, leaves: dict[str, Any]) -> list[Any]:
        if not (number := self._number):
            return list(leaves.values())
        value = number.values[-1]
        return [*leaves.values(), self.framework.upload(as_tensor(value)) if number.is_item else value]

    def _catch_up(self) -> None:
        """Sees to it that the program has had the number's earlier values, and no others."""
        assert self._number
        kept, key, values = self.framework.built, self._program.key, self._number.values
        if key in kept and repr(kept[key]["numbers"]) in (repr(values), repr(values[:-1])):
            return
        kept.pop(key, None)
        for earlier in earlier_calls(self.case):
            plain = earlier.with_probe("", "")
            CompiledRun(self.transfer, plain, False, lambda _: None, self._program).run()

    def _call(self, leaves: dict[str, Any]) -> Any:
        framework, mode, kept = self.framework, self._mode, self.framework.built
        if self.verify and mode.passes:
            self._send(("fields", {"passes": tuple(framework.evaluate(mode.passes, **self._variables))}))
        if self._number:
            self._catch_up()
        key = self._program.key
        self._built = kept.pop(key) if key in kept else self._build(list(leaves.values()))
        kept[key] = self._built
        if len(kept) > _KEPT:
            del kept[next(iter(kept))]
        results = self._called(self._built, self._inputs(leaves))
        self._built["numbers"] = self._number.values if self._number else ()
        if mode.fired:
            self._send(("fields", {"fired": tuple(framework.evaluate(mode.fired, **self._built))}))
        return results

    def _has_backward(self, results: list[Any], outputs: tuple[Tensor, ...]) -> bool:
        framework, seeded = self.framework, self._program.seeded
        if not seeded or seeded[-1] >= len(outputs):
            return False
        return not framework.may_lack_backward or all(
            framework.evaluate(self.adapter.differentiable, tensor=results[place]) for place in seeded
        )

    def program_variables(self) -> dict[str, Any]:
        return {**self._variables, NAME: self._built[NAME], "inputs": self._inputs(self.held)}

    def _bare(self, leaves: dict[str, Any]) -> Callable[[], Any]:
        return partial(self._built["compiled"], *self._inputs(leaves))

    def _pullback(self, leaves: dict[str, Any], results: list[Any], outputs: tuple[Tensor, ...]) -> Pullback:
        framework, seeded = self.framework, self._program.seeded
        places = self.case.seeded
        wanted = [self.case.upstream_tensor(outputs[i].shape, outputs[i].dtype, places[i]) for i in seeded]
        upstreams, inputs = (
            [self.placed(tensor, guards.UPSTREAM)[0] for tensor in wanted],
            self._inputs(leaves),
        )
        if self._mode.backward:
            given = {"inputs": inputs, "upstreams": upstreams, **self._built, **self._variables}
            return lambda results: framework.evaluate(self._mode.backward, results=results, **given)
        given = {"inputs": [inputs[i] for i in self._variables["wanted"]], "upstream": upstreams}
        backward = self.adapter.backward
        return lambda results: framework.evaluate(backward, result=[results[i] for i in seeded], **given)

    def blamed(self, error: Exception) -> int | None:
        """The call that a traceback, or a compiler's message, points to."""
        text = "".join(traceback.format_exception(error))
        lines = re.findall(rf'{NAME}_{self._program.key}_\w+\.py(?:", line |:)(\d+)', text)
        calls = [
            self._program.calls[int(line) - 1] for line in lines if int(line) <= len(self._program.calls)
        ]
        return next((call for call in reversed(calls) if call >= 0), None)
