"""The part of a reproducer that defines a program, has its mode build it, and runs that."""

import builtins
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.mode_script import Input, ModeScript
from fuzzops.adapters.program import EAGER, NAME, NUMBER, Program, as_tensor, program_of, variables
from fuzzops.adapters.template import Code
from fuzzops.checks.purity import is_written
from fuzzops.checks.reproducer import indented
from fuzzops.core.changing_number import number_of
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
        evaluate: Callable[[str], Any],
        verbatim: bool,
    ) -> None:
        """`evaluate` runs lines where the framework is, and gives what they exit with, or None."""
        super().__init__(finding, adapter, outcome, expectation, verbatim)
        self.is_sequence = True
        self._program, self._mode = program_in(finding, adapter), adapter.mode or EAGER
        self._variables: dict[str, Any] = variables(self.case, self._program, self._mode)
        self._variables |= {NAME: Code(NAME), "imported": imported}
        self._writes = any(is_written(self.case, name) for name in self.case.tensors)
        self._number = number_of(self.case)
        self._mode_script = None if verbatim or self._number else self._own_script(evaluate)

    def _first(self, name: str) -> str:
        """The variable that the program is built with. A call that writes needs tensors of its own."""
        if not self.case.compile_options.dynamic:
            return _variable(name)
        differs = self.case.example().tensors[name].shape != self.case.tensors[name].shape
        return f"first_{name}" if differs or (self._writes and self._mode.aliases) else _variable(name)

    def _own_script(self, evaluate: Callable[[str], Any]) -> ModeScript | None:
        kind, given, traced = self._mode.script, self._variables, None
        if not (kind and kind.serves(self.finding.target.device)):
            return None
        if kind.trace:
            trace = self.render(
                kind.trace, inputs=[Code(self._first(name)) for name in self.case.tensors], **given
            )
            if (
                traced := evaluate(
                    "\n".join([self._program.source, *self.inputs(), f"raise SystemExit({trace})"])
                )
            ) is None:
                return None
        inputs = [
            Input(
                name,
                _variable(name),
                self._first(name),
                tensor,
                given["dynamic"][place],
                place in given["stored"],
                place in given["wanted"],
            )
            for place, (name, tensor) in enumerate(self.case.tensors.items())
        ]
        error = self.outcome.fault.text if self.outcome.fault else ""
        return kind(inputs, given | {"device": self.finding.target.device}, self._writes, error, traced)

    @property
    def runners(self) -> Sequence[str]:
        unused = self._mode.runners if self._mode_script else ()
        return [name for name in self.adapter.runners if name not in unused]

    @property
    def imports(self) -> Sequence[str]:
        return self._mode_script.imports if self._mode_script else ()

    def setup(self) -> list[str]:
        calls = self._mode_script.setup(self.adapter.setup) if self._mode_script else self.adapter.setup
        return [*self.definition(), *(line for line in map(self.render, calls) if line != "None")]

    def definition(self) -> list[str]:
        return [] if self._mode_script and self._mode_script.trace else [self._program.source, ""]

    def variable(self, name: str) -> str:
        return _variable(name)

    def inputs(self) -> Iterator[str]:
        """A program that writes and is called several times gets new ones for each call."""
        return iter(()) if self._number and self._writes else self._tensors()

    def _tensors(self) -> Iterator[str]:
        case = self.case if self._program.seeded else self.case.forward_only()
        for name, tensor in case.tensors.items():
            yield from self.tensor(_variable(name), tensor)
        for name, tensor in case.example().tensors.items() if case.compile_options.dynamic else ():
            if self._first(name) != _variable(name):
                yield from self.tensor(self._first(name), tensor)

    def calls(self, backward: bool) -> Iterator[str]:
        if self._mode_script:
            upstreams = self._upstreams if backward else []
            yield from self._upstream_tensors() if upstreams else ()
            yield from self._mode_script.lines(upstreams)
            return
        names, dynamic = list(map(_variable, self.case.tensors)), self.case.compile_options.dynamic
        first = list(map(self._first, self.case.tensors))
        built = self.render(self._mode.build, inputs=list(map(Code, first)), **self._variables)
        callee = NAME if built == NAME else "compiled"
        if built != NAME:
            yield f"compiled = {built}"
        if dynamic:
            yield f"{callee}({', '.join(first)})"
        if not (number := self._number):
            yield from self._call(callee, names, backward)
            return
        lines = list(self._tensors()) if self._writes else []
        if number.is_item:
            dtype = as_tensor(number.values[-1]).dtype
            lines.append(f"{NUMBER} = {self.upload(f'np.array({NUMBER}, {dtype!r})', dtype)}")
        yield f"for {NUMBER} in {list(number.values)}:"
        # What a compiler keeps of an earlier call may depend on its backward.
        yield from indented([*lines, *self._call(callee, [*names, NUMBER], backward or bool(self.outputs))])

    def _call(self, callee: str, names: list[str], backward: bool) -> Iterator[str]:
        yield f"result = {callee}({', '.join(names)})"
        if backward and self._program.seeded:
            yield from self._backward(callee, names)

    @property
    def _upstreams(self) -> list[str]:
        seeded = self._program.seeded
        return [f"upstream_{place}" if len(seeded) > 1 else "upstream" for place in seeded]

    def _upstream_tensors(self) -> Iterator[str]:
        for name, place in zip(self._upstreams, self._program.seeded, strict=True):
            output = self.outputs[place]
            yield from self.tensor(
                name, self.case.upstream_tensor(output.shape, output.dtype, self.case.seeded[place])
            )

    def _backward(self, callee: str, names: list[str]) -> Iterator[str]:
        seeded, upstreams = self._program.seeded, list(map(Code, self._upstreams))
        yield from self._upstream_tensors()
        if self._mode.backward:
            given = {"compiled": Code(callee), "results": Code("result"), "upstreams": upstreams}
            inputs = list(map(Code, names))
            call = self.render(self._mode.backward, inputs=inputs, **given, **self._variables)
        else:
            results, inputs = (
                [Code(f"result[{place}]") for place in seeded],
                [Code(_variable(name)) for name in self.differentiated],
            )
            call = self.render(self.adapter.backward, result=results, inputs=inputs, upstream=upstreams)
        yield f"gradients = {call}"
