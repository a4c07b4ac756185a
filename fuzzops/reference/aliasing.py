"""The tensors of a graph by name, with the memory that they share. A write shows in every view."""

from collections.abc import Mapping

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.case import Call, Case
from fuzzops.core.dtypes import Array
from fuzzops.core.op import require
from fuzzops.reference.ball import Ball


class Memory:
    """Frameworks differ in which other ops return a view. What those have touched cannot be written."""

    def __init__(self, graph: Case, inputs: Mapping[str, Ball]) -> None:
        self.values = dict(inputs)
        self._views: dict[str, tuple[str, Array]] = {}
        """For each view its base, and the places of its elements there."""
        self._writable = {
            name
            for name, tensor in graph.tensors.items()
            if not (tensor.overlaps or name in graph.compile_options.stored)
        }
        self._backward = bool(graph.upstream)

    def view(self, name: str) -> tuple[str, Array]:
        ball = self.values[name]
        return self._views.get(name) or (name, np.arange(ball.size).reshape(ball.shape))

    def _base(self, name: str) -> str:
        return self._views[name][0] if name in self._views else name

    def is_shared(self, name: str) -> bool:
        return any(base == self._base(name) for base, _ in self._views.values())

    def operands(self, call: Call) -> dict[str, Ball]:
        require(self.values.keys() >= set(call.operands.values()), "a tensor is used before it is made")
        return {argument: self.values[name] for argument, name in call.operands.items()}

    def _write(self, call: Call, new: Ball) -> None:
        name, *others = call.operands.values()
        (base, places), old = self.view(name), self.values[name]
        require(not self._backward, "a graph that writes has no backward")
        require(base in self._writable and old.ndim and old.is_float, "the tensor cannot be written to")
        require((new.shape, new.dtype) == (old.shape, old.dtype), "the result does not fit the tensor")
        require(base not in map(self._base, others), "an operand overlaps the tensor that is written to")
        require(np.unique(places).size == places.size, "the elements share their memory")
        value = self.values[base].value.copy()
        error = np.full(value.shape, self.values[base].radius, float)
        value.flat[places], error.flat[places] = new.value, new.radius
        self.values[base] = whole = Ball(value, old.dtype, error)
        for view, (owner, where) in self._views.items():
            if owner == base:
                self.values[view] = whole.move(lambda a: a.reshape(-1)[where])  # noqa: B023

    def record(self, call: Call, results: tuple[Ball, ...]) -> None:
        if call.in_place:
            require(len(results) == 1 and call.operands and not call.results, "the call cannot be in place")
            self._write(call, results[0])
            return
        require(len(results) == len(call.results), "the number of results is not the call's")
        require(self.values.keys().isdisjoint(call.results), "a name is used twice")
        grammar, operands = catalogue.grammar(), list(call.operands.values())
        if grammar.is_view(call):
            base, places = self.view(operands[0])
            reference = catalogue.ops()[call.op].reference
            assert reference
            moved = reference(**call.bound({operands[0]: Ball(places, "int64")}))
            self._views[call.results[0]] = base, moved.value
        elif grammar.is_fresh(call.op):
            # The results after the first are then the operands that it writes to, such as running statistics.
            op = catalogue.ops()[call.op]
            written = [name for key, name in call.operands.items() if op.parameter(key).role == "written"]
            self._writable.difference_update(map(self._base, written))
            self._writable.update(call.results[:1] if written else call.results)
        else:
            self._writable.difference_update(map(self._base, operands))
        self.values.update(zip(call.results, results, strict=True))
