"""The part of a reproducer that defines a program, has its mode build it, and runs that."""

import builtins
from collections.abc import Iterator
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.program import EAGER, NAME, Program, program_of, variables
from fuzzops.adapters.template import Code
from fuzzops.core.finding import Finding
from fuzzops.core.outcome import Outcome
from fuzzops.corpus.script import Script
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.steps import steps


def program_in(finding: Finding, adapter: Adapter) -> Program:
    return program_of(finding.case, steps(finding.case), adapter, finding.target.device)


def _variable(name: str) -> str:
    """A tensor called `max` must not hide the built-in function from a runner's code."""
    return f"{name}_" if hasattr(builtins, name) else name


class ProgramScript(Script):
    def __init__(
        self,
        finding: Finding,
        adapter: Adapter,
        outcome: Outcome,
        expectation: Expectation,
        imported: tuple[str, ...],
    ) -> None:
        super().__init__(finding, adapter, outcome, expectation)
        self.is_sequence = True
        self._program, self._mode = program_in(finding, adapter), adapter.mode or EAGER
        self._variables: dict[str, Any] = variables(self.case, self._program, self._mode)
        self._variables |= {NAME: Code(NAME), "imported": imported}

    def setup(self) -> list[str]:
        return [*self.definition(), *super().setup()]

    def definition(self) -> list[str]:
        return [self._program.source, ""]

    def variable(self, name: str) -> str:
        return _variable(name)

    def inputs(self) -> Iterator[str]:
        case = self.case if self._program.seeded else self.case.forward_only()
        for name, tensor in case.tensors.items():
            yield from self.tensor(_variable(name), tensor)
        for name, tensor in case.example().tensors.items() if case.compile_options.dynamic else ():
            yield from self.tensor(f"first_{name}", tensor)

    def calls(self, backward: bool) -> Iterator[str]:
        names, dynamic = list(map(_variable, self.case.tensors)), self.case.compile_options.dynamic
        first = [f"first_{name}" for name in self.case.tensors] if dynamic else names
        built = self.render(self._mode.build, inputs=list(map(Code, first)), **self._variables)
        callee = NAME if built == NAME else "compiled"
        if built != NAME:
            yield f"compiled = {built}"
        if dynamic:
            yield f"{callee}({', '.join(first)})"
        yield f"result = {callee}({', '.join(names)})"
        if backward and self._program.seeded:
            yield from self._backward(callee)

    def _backward(self, callee: str) -> Iterator[str]:
        seeded = self._program.seeded
        upstreams = [Code(f"upstream_{place}" if len(seeded) > 1 else "upstream") for place in seeded]
        for upstream, place in zip(upstreams, seeded, strict=True):
            output = self.outputs[place]
            tensor = self.case.upstream_tensor(output.shape, output.dtype, self.case.seeded[place])
            yield from self.tensor(upstream.source, tensor)
        if self._mode.backward:
            given = {"compiled": Code(callee), "results": Code("result"), "upstreams": upstreams}
            inputs = [Code(_variable(name)) for name in self.case.tensors]
            call = self.render(self._mode.backward, inputs=inputs, **given, **self._variables)
        else:
            results, inputs = (
                [Code(f"result[{place}]") for place in seeded],
                [Code(_variable(name)) for name in self.differentiated],
            )
            call = self.render(self.adapter.backward, result=results, inputs=inputs, upstream=upstreams)
        yield f"gradients = {call}"
