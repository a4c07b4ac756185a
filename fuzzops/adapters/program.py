"""A case as the source of a Python function, which a mode transforms and a reproducer prints.

The source is the adapter's spellings with the case's arguments as literals. Every name in it is one of an
op's parameters or is made here, so a stored case contributes no code.
"""

import ast
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.mode import BREAKS, Mode
from fuzzops.adapters.template import Code, render
from fuzzops.core import dtypes
from fuzzops.core.case import Case, with_members
from fuzzops.core.changing_number import number_of, uses
from fuzzops.core.compile_options import Number
from fuzzops.core.graph import Step
from fuzzops.core.tensor import Tensor

NAME = "program"
NUMBER = "number"
"""The last parameter of a program that takes one."""
EAGER = Mode(build=NAME)
"""Runs a graph on a framework whose own eager calls need no mode."""


@dataclass(frozen=True)
class Program:
    source: str
    calls: tuple[int, ...]
    """For each line, the position of its call."""
    seeded: tuple[int, ...]
    """The positions of the results that a gradient flows into."""
    key: str
    """The same for cases that one compilation serves."""
    is_pack: bool = False


def _dynamic_axes(case: Case) -> list[dict[int, int]]:
    found: dict[str, dict[int, int]] = {name: {} for name in case.tensors}
    for number, dimension in enumerate(case.compile_options.dynamic):
        for name, axis in dimension.axes:
            found[name][axis] = number
    return list(found.values())


def variables(case: Case, program: Program, mode: Mode) -> dict[str, Any]:
    """Those of a mode's templates that are plain data."""
    tensors, number = list(case.tensors.items()), number_of(case)
    return {
        "wanted": tuple(
            i for i, (_, tensor) in enumerate(tensors) if tensor.requires_grad and program.seeded
        ),
        "seeded": program.seeded,
        "packed": program.is_pack,
        "stored": tuple(i for i, (name, _) in enumerate(tensors) if name in case.compile_options.stored),
        "dynamic": _dynamic_axes(case),
        "has_number": bool(number),
        "whole": not (breaks_of(case, mode) or (number and number.is_item)),
        **mode.chosen(case),
    }


def as_tensor(value: float) -> Tensor:
    """From which a program reads the very same number."""
    dtype = "float64" if isinstance(value, float) else "int64"
    return Tensor(dtype, dtypes.convert(value, dtype))


def breaks_of(case: Case, mode: Mode) -> int:
    return int(case.compile_options.option(BREAKS, 0)) if mode.graph_break else 0


class _Branches(ast.NodeTransformer):
    """Takes those of a template that `values` choose, so that a program does not branch on its number."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        chosen = render(f"True if ({ast.unparse(node.test)}) else False", self._values)
        if chosen not in ("True", "False"):
            return self.generic_visit(node)
        return self.visit(node.body if chosen == "True" else node.orelse)


class _Slices(ast.NodeTransformer):
    """Spells `np.s_[1:]` out, since a compiler cannot look into NumPy."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if ast.unparse(node.value) != "np.s_" or not isinstance(node.slice, ast.Tuple):
            return self.generic_visit(node)
        items = [
            ast.Call(ast.Name("slice"), [e or ast.Constant(None) for e in (i.lower, i.upper, i.step)], [])
            if isinstance(i, ast.Slice)
            else i
            for i in node.slice.elts
        ]
        return ast.Tuple(items)


def _spelt(
    step: Step, names: dict[str, str], adapter: Adapter, device: str, varying: set[str], number: Number | None
) -> str:
    tensors = {
        argument: Code(name, step.case.passed[argument].shape, name in varying)
        for argument, name in names.items()
    }
    variant = adapter.variant(step.case) if step.case.probe else None
    template = variant.template if variant else adapter.spelling(step.case.op, "composition")
    values = {**with_members(step.case.calls[0].args, tensors), "device": device}
    if arguments := uses(step.case.calls[0], number):
        template = ast.unparse(_Branches(values).visit(ast.parse(f"({template})")))
        values = with_members(values, dict.fromkeys(arguments, Code(NUMBER)))
    text = render(template, values)
    return ast.unparse(_Slices().visit(ast.parse(text))) if "np.s_" in text else text


def _listing(name: str) -> str:
    """A framework may give a single result bare where another gives a list of one."""
    return f"tuple({name}) if isinstance({name}, (tuple, list)) else ({name},)"


def _body_of_call(case: Case, step: Step, adapter: Adapter, device: str) -> Iterator[str]:
    varying = {name for dimension in case.compile_options.dynamic for name, _ in dimension.axes}
    plain = step._replace(case=Case.of(case.op, case.args))
    call = _spelt(plain, case.calls[0].operands, adapter, device, varying, number_of(case))
    if step.results is None or (step.is_sequence and len(step.results) == 1):
        yield from (f"result = {call}", f"return {_listing('result')}")
    elif step.is_sequence and isinstance(ast.parse(call, mode="eval").body, ast.Tuple):
        yield f"return {call}"
    else:
        yield f"return tuple({call})" if step.is_sequence else f"return ({call},)"


def call_definition(case: Case, adapter: Adapter, device: str) -> str:
    """The source of a single call's program, where its results are not known."""
    body = _body_of_call(case, Step(case, None, False), adapter, device)
    return "\n".join([f"def {NAME}({', '.join(case.tensors)}):", *(f"    {line}" for line in body)])


def _body_of_graph(
    graph: Case, steps: Sequence[Step], adapter: Adapter, device: str
) -> Iterator[tuple[int, str]]:
    varying = {name for dimension in graph.compile_options.dynamic for name, _ in dimension.axes}
    mode, number = adapter.mode or EAGER, number_of(graph)
    between_breaks = min(breaks_of(graph, mode), len(graph.calls) - 1)
    for place, (call, step) in enumerate(zip(graph.calls, steps, strict=True)):
        if place and between_breaks and not place % between_breaks:
            yield -1, mode.graph_break
        text, names = _spelt(step, call.operands, adapter, device, varying, number), ", ".join(call.results)
        if varying.intersection(call.operands.values()):
            varying.update(call.results)
        if call.in_place:
            # Without views, a framework gives the new value and leaves the old one as it is.
            written = next(iter(call.operands.values()))
            yield place, text if text.startswith(f"{written}[") else f"{written} = {text}"
            continue
        yield place, f"{names} = {text}"
        if step.is_sequence and len(call.results) == 1:
            yield place, f"({names},) = {_listing(names)}"
    yield -1, f"return ({', '.join(graph.outputs)}{',' if len(graph.outputs) == 1 else ''})"


def _seeded(case: Case, steps: Sequence[Step]) -> tuple[int, ...]:
    results = dict(enumerate(steps[0].results or ()))
    if case.is_graph:
        named: dict[str, Tensor] = {}
        for call, step in zip(case.calls, steps, strict=True):
            named.update(zip(call.results, step.results or (), strict=False))
        results = {place: named[name] for place, name in enumerate(case.outputs) if name in named}
    return tuple(place for place in case.seeded if place in results and results[place].requires_grad)


def _description(tensor: Tensor, axes: dict[int, int], stored: bool) -> tuple[Any, ...]:
    shape = tuple(-1 - axes[axis] if axis in axes else size for axis, size in enumerate(tensor.shape))
    values = tensor.values.tobytes() if stored else b""
    return tensor.dtype, shape, tensor.strides, tensor.offset, tensor.requires_grad, tensor.lazy, values


def _body(case: Case, steps: Sequence[Step], adapter: Adapter, device: str) -> list[tuple[int, str]]:
    if case.is_graph:
        return list(_body_of_graph(case, steps, adapter, device))
    return [(0, line) for line in _body_of_call(case, steps[0], adapter, device)]


def spells_number(case: Case, steps: Sequence[Step], adapter: Adapter, device: str) -> bool:
    """Whether the program uses its number, and with the value put in is the one that has none."""
    number = number_of(case)
    assert number
    plain = replace(case, compile_options=replace(case.compile_options, number=None))
    own, usual = ([line for _, line in _body(form, steps, adapter, device)] for form in (case, plain))

    def folded(line: str) -> list[str]:
        parts = ast.iter_child_nodes(ast.parse(line).body[0])
        return [render(ast.unparse(part), {NUMBER: number.values[-1]}) for part in parts]

    return own != usual and list(map(folded, own)) == list(map(folded, usual))


def program_of(case: Case, steps: Sequence[Step], adapter: Adapter, device: str) -> Program:
    lines, number = _body(case, steps, adapter, device), number_of(case)
    if number and number.is_item and adapter.mode:
        lines.insert(0, (-1, f"{NUMBER} = {render(adapter.mode.item, {'tensor': Code(NUMBER)})}"))
    parameters = ", ".join([*case.tensors, NUMBER] if number else case.tensors)
    source = "\n".join([f"def {NAME}({parameters}):", *(f"    {line}" for _, line in lines)])
    has_backward = case.upstream and (adapter.mode.backward if adapter.mode else adapter.backward)
    seeded = _seeded(case, steps) if has_backward else ()
    inputs = [
        _description(tensor, axes, name in case.compile_options.stored)
        for (name, tensor), axes in zip(case.tensors.items(), _dynamic_axes(case), strict=True)
    ]
    options = replace(case.compile_options, number=None)
    key = hashlib.sha256(repr((source, seeded, inputs, options)).encode()).hexdigest()[:16]
    return Program(source, (-1, *(place for place, _ in lines)), seeded, key)
