"""A graph as one op, so that what shrinks and describes a call serves a graph too."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fuzzops.core.case import Case, Ref, members, with_members
from fuzzops.core.op import REQUIRED, Op, Parameter, Selector, require
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball

_ANY_TENSOR = Tensor("float32", Ball(0, "float32").value)


class GraphOp(Op):
    """Its arguments are those of `Case.args`. Whether the dtypes suit each call is up to the reference."""

    def __init__(self, graph: Case, ops: Mapping[str, Op]) -> None:
        nodes = [ops[call.op] for call in graph.calls]
        roles: dict[str, set[str]] = {}
        parameters = {}
        for place, (call, op) in enumerate(zip(graph.calls, nodes, strict=True)):
            require(call.args.keys() == op.parameters.keys(), f"{op.name} takes {', '.join(op.parameters)}")
            for argument, name in call.operands.items():
                roles.setdefault(name, set()).add(op.parameter(argument).role)
            for name, parameter in op.parameters.items():
                if (key := f"{place}.{name}") in graph.args:
                    parameters[key] = replace(parameter, name=f"{op.name} {name}")
        inputs = {
            name: Parameter("an input", REQUIRED, Selector if "selector" in roles.get(name, ()) else Ball)
            for name in graph.tensors
        }
        vars(self).update(
            name=graph.op,
            family="graphs",
            dtypes=nodes[0].dtypes,
            reference=all(op.reference for op in nodes) or None,
            in_balls=True,
            parameters=inputs | parameters,
            _calls=list(zip(graph.calls, nodes, strict=True)),
        )

    def check_types(self, args: Mapping[str, Any]) -> None:
        for name, value in members(args).items():
            require(isinstance(value, Tensor) == ("." not in name), "a tensor must be an input of the graph")
        for call, op in vars(self)["_calls"]:
            refs = {name: _ANY_TENSOR for name, value in members(call.args).items() if isinstance(value, Ref)}
            for name, value in with_members(call.args, refs).items():
                require(op.parameters[name].accepts(value), f"{name} of {op.name} has the wrong type")
