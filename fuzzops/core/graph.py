"""Cases as graphs: one made of a single call or of many cases, and a graph without what it does not need."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fuzzops.core.case import Call, Case, Ref, with_members
from fuzzops.core.compile_options import CompileOptions
from fuzzops.core.tensor import Tensor


class Step(NamedTuple):
    """One call of a case, on the values that the reference gives its operands."""

    case: Case
    results: tuple[Tensor, ...] | None
    """None if they are not defined. Those that a gradient can flow into require one."""
    is_sequence: bool = False
    is_shared: bool = False
    """Whether it writes to memory that has several names."""


def rewired(call: Call, names: Mapping[str, str]) -> Call:
    """`call` with the tensors in `names` under their new names."""
    refs = {argument: Ref(names.get(name, name)) for argument, name in call.operands.items()}
    results = tuple(names.get(name, name) for name in call.results)
    return replace(call, args=with_members(call.args, refs), results=results)


def renamed(graph: Case, names: Mapping[str, str]) -> Case:
    inputs = {name: names.get(name, name) for name in graph.tensors}
    return replace(
        graph,
        tensors={inputs[name]: tensor for name, tensor in graph.tensors.items()},
        calls=tuple(rewired(call, names) for call in graph.calls),
        outputs=tuple(names.get(name, name) for name in graph.outputs),
        compile_options=graph.compile_options.renamed(inputs),
    )


def pruned(graph: Case) -> Case:
    """Without what no output needs, and with its tensors numbered in the order of their use.

    A write may reach an output through a view, so it always stays.
    """
    calls = list(graph.calls)
    while True:
        used = {*graph.outputs, *(name for call in calls for name in call.operands.values())}
        kept = [call for call in calls if call.in_place or used.intersection(call.results)]
        if len(kept) == len(calls):
            break
        calls = kept
    operands = dict.fromkeys([*(name for call in calls for name in call.operands.values()), *graph.outputs])
    tensors = {name: graph.tensors[name] for name in operands if name in graph.tensors}
    names = {name: f"x{place}" for place, name in enumerate(tensors)}
    names |= {name: f"t{place}" for place, name in enumerate(n for call in calls for n in call.results)}
    backward = any(tensor.requires_grad for tensor in tensors.values())
    smaller = replace(graph, tensors=tensors, calls=tuple(calls), upstream=graph.upstream * backward)
    return renamed(smaller, names)


def as_graph(case: Case, results: int) -> Case:
    if case.is_graph:
        return case
    names = tuple(f"result_{place}" for place in range(results))
    return replace(case, calls=(replace(case.calls[0], results=names),), outputs=names)


def as_single(graph: Case) -> Case | None:
    """The plain case that a graph of one call is, unless it writes or uses a tensor twice."""
    call, *others = graph.calls
    arguments = {name: argument for argument, name in call.operands.items()}
    if others or call.in_place or len(arguments) < len(call.operands):
        return None
    case = Case.of(
        call.op, call.bound(graph.tensors), graph.upstream, graph.probe, seeded=call.seeded, guard=graph.guard
    )
    return replace(case, compile_options=graph.compile_options.renamed(arguments))


def union(graphs: Sequence[Case]) -> Case:
    """Graphs side by side. The tensors and outputs of each follow those of the one before."""
    parts = []
    for place, graph in enumerate(graphs):
        own = [*graph.tensors, *(name for call in graph.calls for name in call.results)]
        parts.append(renamed(graph, {name: f"g{place}n{number}" for number, name in enumerate(own)}))
    return Case(
        {name: tensor for part in parts for name, tensor in part.tensors.items()},
        tuple(call for part in parts for call in part.calls),
        max((part.upstream for part in parts), key=len),
        max(part.probe for part in parts),
        tuple(name for part in parts for name in part.outputs),
        CompileOptions(
            tuple(name for part in parts for name in part.compile_options.stored),
            tuple(dimension for part in parts for dimension in part.compile_options.dynamic),
            tuple(dict.fromkeys(choice for part in parts for choice in part.compile_options.choices)),
        ),
        max(part.guard for part in parts),
    )
