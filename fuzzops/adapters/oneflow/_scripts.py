"""OneFlow: an nn.Graph as a reproducer has it."""

from collections.abc import Iterator, Sequence

from fuzzops.adapters.mode_script import ModeScript, wrapped

SWITCHES = {
    "fuse_cast_scale": "allow_fuse_cast_scale",
    "fuse_add_to_output": "allow_fuse_add_to_output",
    "compress_memory": "enable_compress_memory",
}
"""For each option, the method of a graph's config."""
_MLIR = ("ENABLE_ROUND_TRIP", "FUSE_FORWARD_OPS", "ENABLE_INFERENCE_OPTIMIZATION")


class GraphScript(ModeScript):
    def _forward(self, upstreams: Sequence[str]) -> Iterator[str]:
        arguments = self.arguments("self.{}")
        yield f"    def forward({', '.join(['self', *(given.name for given in self.fed), *upstreams])}):"
        if not upstreams:
            yield from wrapped("        return program(", arguments, ")")
            return
        leaves = ", ".join(arguments[place] for place in self.variables["wanted"])
        yield f"        leaves = [leaf.requires_grad_() for leaf in [{leaves}]]"
        yield from wrapped("        result = program(", arguments, ")")
        yield f"        loss = flow.zeros((), dtype=flow.float64, device={self.device!r}).requires_grad_()"
        for place, name in zip(self.variables["seeded"], upstreams, strict=True):
            yield f"        loss = loss + (result[{place}].double() * {name}.squeeze(0).double()).sum()"
        yield "        loss.clone().backward()"
        yield "        return [leaf.grad for leaf in leaves]"

    def _given(self) -> Iterator[str]:
        for given, as_is in zip(self.inputs, self.variables["as_is"], strict=True):
            if not given.is_weight:
                tensor = f"{given.name}.requires_grad_(False)" if given.is_wanted else given.name
                yield tensor if as_is or given.tensor.strides is None else f"{tensor}.contiguous()"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        yield from (f"os.environ['ONEFLOW_MLIR_{name}'] = '1'" for name in _MLIR[: self.variables["mlir"]])
        yield "class Model(flow.nn.Module):"
        yield from self._forward(upstreams)
        yield "class Graph(flow.nn.Graph):"
        yield "    def build(self, *inputs):"
        yield "        return self.model(*inputs)"
        yield "graph, model = Graph(), Model()"
        yield from self.attributes("model", "flow.nn.Parameter({}.contiguous().clone(), requires_grad=False)")
        yield "graph.model = model.eval()"
        yield from (
            f"graph.config.{method}(True)" for name, method in SWITCHES.items() if self.variables[name]
        )
        if upstreams:
            yield "graph.idle = idle = flow.nn.Linear(1, 1)  # Only a graph with an optimiser has a backward."
            yield "graph.add_optimizer(flow.optim.SGD(idle.parameters(), lr=0))"
        given = [*self._given(), *(f"{name}.unsqueeze(0)" for name in upstreams)]
        yield from wrapped(f"{'gradients' if upstreams else 'result'} = graph(", given, ")")
