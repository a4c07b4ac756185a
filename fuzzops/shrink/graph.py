"""Shrinks a failing graph to the fewest nodes. What is left is then shrunk as any case is."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.case import Call, Case, Ref, with_members
from fuzzops.core.changing_number import with_number
from fuzzops.core.graph import as_single, pruned, rewired
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.reference.steps import steps
from fuzzops.shrink.loop import Loop, repeated


def _without(graph: Case, place: int) -> tuple[Call, ...]:
    return graph.calls[:place] + graph.calls[place + 1 :]


def _with_call(graph: Case, place: int, call: Call) -> Case:
    return replace(graph, calls=(*graph.calls[:place], call, *graph.calls[place + 1 :]))


def _fewer_outputs(graph: Case) -> Iterator[Case]:
    """By halves, which also bisects a pack."""
    outputs, size = graph.outputs, len(graph.outputs)
    while size > 1:
        size = -(-size // 2)
        for start in range(0, len(outputs), size):
            yield replace(graph, outputs=outputs[start : start + size])
            yield replace(graph, outputs=outputs[:start] + outputs[start + size :])


def _earlier_outputs(graph: Case) -> Iterator[Case]:
    for call in graph.calls:
        if not set(call.results) <= set(graph.outputs):
            yield replace(graph, outputs=call.results[:1])


def calls_alone(graph: Case) -> list[Case]:
    """Each call as a case, with the options that are for the whole program."""
    shared = graph.compile_options.renamed({})
    return [replace(step.case, compile_options=shared, probe="") for step in steps(graph)]


def folded(graph: Case, place: int) -> Case:
    """With the results of a call as inputs, in the layout that they had. A write is left out."""
    call, found = graph.calls[place], steps(graph)
    tensors: dict[str, Tensor] = {}
    for later, step in reversed(list(zip(graph.calls, found, strict=True))):
        tensors |= {name: step.case.tensors[a] for a, name in later.operands.items() if name in call.results}
    outputs = tuple(name for name in graph.outputs if name not in call.results)
    return replace(graph, tensors={**graph.tensors, **tensors}, calls=_without(graph, place), outputs=outputs)


def _folds(graph: Case) -> Iterator[Case]:
    for place in range(len(graph.calls)):
        yield (smaller := folded(graph, place))
        if graph.compile_options.dynamic:
            yield replace(smaller, compile_options=replace(graph.compile_options, dynamic=()))


def _bypasses(graph: Case) -> Iterator[Case]:
    """An operand in place of a result that is like it."""
    for place, (call, step) in enumerate(zip(graph.calls, steps(graph), strict=True)):
        if len(call.results) != 1 or not step.results:
            continue
        for argument, name in call.operands.items():
            operand, result = step.case.tensors[argument], step.results[0]
            if (operand.shape, operand.dtype) == (result.shape, result.dtype):
                names = {call.results[0]: name}
                outputs = tuple(dict.fromkeys(names.get(output, output) for output in graph.outputs))
                calls = tuple(rewired(later_call, names) for later_call in _without(graph, place))
                yield replace(graph, calls=calls, outputs=outputs)


def _out_of_place(graph: Case) -> Iterator[Case]:
    """A new tensor in place of a write."""
    taken = {*graph.tensors, *(name for call in graph.calls for name in call.results)}
    fresh = next(name for number in range(len(taken) + 1) if (name := f"t{number}") not in taken)
    for place, call in enumerate(graph.calls):
        if call.in_place:
            names = {next(iter(call.operands.values())): fresh}
            later = (rewired(call, names) for call in graph.calls[place + 1 :])
            calls = (*graph.calls[:place], replace(call, results=(fresh,), in_place=False), *later)
            yield replace(
                graph, calls=calls, outputs=tuple(names.get(output, output) for output in graph.outputs)
            )


def _simpler_calls(graph: Case) -> Iterator[Case]:
    """So that a bug which any pointwise op shows is one finding."""
    grammar = catalogue.grammar()
    for place, call in enumerate(graph.calls):
        op = catalogue.ops()[call.op]
        for argument in call.operands.keys() & op.parameters.keys():
            if op.parameters[argument].default is None:
                yield _with_call(graph, place, replace(call, args=with_members(call.args, {argument: None})))
        if not (grammar.kinds.get(call.op) == "pointwise" or call.op in grammar.regrouped or call.in_place):
            continue
        for name, args in grammar.plainest:
            plain = [
                replace(call, op=name, args=catalogue.ops()[name].completed({"x": Ref(operand), **args}))
                for operand in call.operands.values()
            ]
            if call.op == name and len(call.operands) == 1:
                break
            yield from (_with_call(graph, place, candidate) for candidate in plain)


def _forward_only(graph: Case) -> Iterator[Case]:
    if graph.upstream:
        yield graph.forward_only()


def _simpler_compile_options(graph: Case) -> Iterator[Case]:
    """Weights and dynamic axes would keep nodes from being folded."""
    if graph.compile_options.number:
        # A node may be needed only because it makes the compiler treat the number as a constant.
        yield with_number(graph, None)
    if graph.compile_options.stored or graph.compile_options.dynamic or graph.probe:
        yield replace(graph, probe="", compile_options=replace(graph.compile_options, stored=(), dynamic=()))


_REDUCTIONS = (
    _fewer_outputs,
    _simpler_compile_options,
    _forward_only,
    _earlier_outputs,
    _folds,
    _bypasses,
    _out_of_place,
    _simpler_calls,
)


def tidied(graph: Case) -> Case | None:
    """None if nothing is left, or it is not valid."""
    if not graph.outputs or not (graph := pruned(graph)).calls:
        return None
    return graph if is_well_typed(graph) and is_valid(graph) and steps(graph) else None


def _smaller_graphs(graph: Case) -> Iterator[Case]:
    """One pass for them all, since after any step the boldest reductions may help again."""
    if graph.is_graph:
        candidates = (candidate for reduction in _REDUCTIONS for candidate in reduction(graph))
        yield from filter(None, map(tidied, candidates))


def fewest_nodes(
    result: Result,
    run: Callable[[Case], Result],
    is_like: Callable[[Result, Result], bool],
    out_of_time: Callable[[], bool],
) -> Result:
    """`is_like` tells whether a candidate's result shows the bug of the best so far."""

    def still_fails(graph: Case, best: Result) -> Result | None:
        new = run(as_single(graph) or graph)
        return new if is_like(new, best) else None

    # Each graph costs a compilation, and its values are left to the shrinking that follows.
    loop = Loop(result, still_fails, out_of_time, tries_other_values=False)
    loop.shrink([repeated(_smaller_graphs)])
    return loop.best
