"""A user's torch.fx passes, run one at a time on a traced GraphModule."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.fx.passes.shape_prop import ShapeProp
from torch.utils._pytree import tree_leaves


def copies(tensors: Sequence[Any]) -> list[Any]:
    return [copy.deepcopy(tensor.detach()) for tensor in tensors]


def fx_traced(program: Callable[..., Any], inputs: Sequence[Any], level: str) -> Any:
    try:
        if level == "aten":
            return make_fx(torch.func.functionalize(program), tracing_mode="fake")(*copies(inputs))
        module = torch.fx.symbolic_trace(program)
        # What depends on no input is computed while tracing, and a write to it must not outlast a call.
        for node in module.graph.find_nodes(op="get_attr"):
            with module.graph.inserting_after(node):
                fresh = module.graph.call_method("clone", (node,))
            node.replace_all_uses_with(fresh, lambda user, fresh=fresh: user is not fresh)
        ShapeProp(module).propagate(*copies(inputs))
        return module
    except Exception as error:
        raise NotImplementedError("torch.fx cannot trace the program") from error


def store_weights(module: Any, inputs: Sequence[Any], stored: Collection[int]) -> None:
    """The module keeps its signature, but reads these inputs from buffers."""
    placeholders = module.graph.find_nodes(op="placeholder")
    for place in stored:
        module.register_buffer(f"weight_{place}", inputs[place].clone())
        with module.graph.inserting_after(placeholders[-1]):
            weight = module.graph.get_attr(f"weight_{place}")
        placeholders[place].replace_all_uses_with(weight, propagate_meta=True)


def outline(module: Any) -> str:
    """The graph without its nodes' names, which a pass that copies it may change."""
    numbers = {node: f"%{number}" for number, node in enumerate(module.graph.nodes)}
    nodes = [(n.op, n.target, torch.fx.map_arg((n.args, n.kwargs), numbers.get)) for n in numbers]
    return repr((nodes, list(module.children())))


def run_fx_pass(function: Callable[[Any], Any], module: Any) -> tuple[Any, bool]:
    """The module that it leaves, and whether that differs. It may work in place, or return a PassResult."""
    before, result = outline(module), function(module)
    result = getattr(result, "graph_module", result)
    module = result if isinstance(result, torch.fx.GraphModule) else module
    module.graph.lint()
    module.recompile()
    return module, outline(module) != before


def after_fx_passes(
    program: Callable[..., Any],
    inputs: Sequence[Any],
    stored: Collection[int],
    level: str,
    passes: Sequence[str],
    offered: Mapping[str, Callable[[Any], Any]],
) -> Callable[..., Any]:
    if missing := [name for name in passes if name not in offered]:
        raise LookupError(f"no file offers the pass {missing[0]}")
    module, fired = fx_traced(program, inputs, level), []
    store_weights(module, inputs, stored)
    module.recompile()
    for name in passes:
        module, changed = run_fx_pass(offered[name], module)
        fired += [name] * changed

    def compiled(*tensors: Any) -> list[Any]:
        # Tracing takes an op's tuple of results for one value.
        return list(tree_leaves(module(*tensors)))

    vars(compiled).update(fired=fired)
    return compiled


def _op_name(module: Any, node: Any) -> str:
    if node.op == "call_module":
        return type(module.get_submodule(node.target)).__name__
    is_named = isinstance(node.target, (str, torch._ops.OpOverload))
    return str(node.target if is_named else node.target.__name__)


def _weights(module: Any) -> list[Any]:
    return [*module.parameters(), *module.buffers()]


def _compare(passes: Sequence[Callable[[Any], Any]], traced: Any, inputs: Sequence[Any]) -> SimpleNamespace:
    module, idle = copy.deepcopy(traced), []
    before = tree_leaves(copy.deepcopy(traced)(*copies(inputs)))
    # A run may change a module's state, so the shapes are taken from a copy.
    measured = copy.deepcopy(traced)
    ShapeProp(measured).propagate(*copies(inputs))
    for node, twin in zip(module.graph.nodes, measured.graph.nodes, strict=True):
        node.meta = twin.meta | node.meta
    for function in passes:
        module, changed = run_fx_pass(function, module)
        if not changed:
            idle.append(getattr(function, "__name__", type(function).__name__))
    return SimpleNamespace(
        before=before,
        after=tree_leaves(module(*copies(inputs))),
        idle=idle,
        ops=[_op_name(module, node) for node in module.graph.nodes if node.op.startswith("call_")],
        listing=module.code,
    )


def before_and_after(
    passes: Sequence[Callable[[Any], Any]], program: Any, inputs: Sequence[Any]
) -> SimpleNamespace:
    """For `fuzzops.check_pass`. The caller's module and inputs stay as they are.

    `rerun` does it all again with other `tensors`, which are the inputs and then the weights.
    """
    is_traced = isinstance(program, torch.fx.GraphModule)
    traced = program if is_traced else torch.fx.symbolic_trace(program)

    def rerun(others: Sequence[Any]) -> SimpleNamespace:
        twin = copy.deepcopy(traced)
        for weight, other in zip(_weights(twin), others[len(inputs) :], strict=True):
            weight.detach().copy_(other)
        placed = [other.to(given.device) for given, other in zip(inputs, others, strict=False)]
        return _compare(passes, twin, placed)

    seen = _compare(passes, traced, inputs)
    seen.tensors, seen.rerun = [*inputs, *_weights(traced)], rerun
    return seen
