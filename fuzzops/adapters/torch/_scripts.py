"""PyTorch: its modes as a reproducer has them."""

from collections.abc import Iterator, Sequence

from fuzzops.adapters.mode import PASSES, WITHOUT
from fuzzops.adapters.mode_script import Input, ModeScript, first_names, names, wrapped

_HELD_AS = {"parameter": "torch.nn.Parameter({}, requires_grad=False)", "buffer": "torch.nn.Buffer({})"}


class ExportScript(ModeScript):
    imports = ("from torch.export import Dim",)

    def _dims(self, given: Input) -> str:
        form = "{}: d{}" if self.variables["named_dims"] else "{}: Dim.AUTO"
        return f"{{{', '.join(form.format(*pair) for pair in given.axes.items())}}}"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        options = self.variables
        yield "class Model(torch.nn.Module):"
        yield f"    def forward({', '.join(['self', *(given.name for given in self.fed)])}):"
        yield from wrapped("        return self.program(", self.arguments("self.{}"), ")")
        yield from ("model = Model()", "model.program = program")
        yield from self.attributes("model", _HELD_AS.get(options["weights"], "{}"))
        examples = f"({first_names(self.fed)}{',' if len(self.fed) == 1 else ''})"
        arguments = ["model", examples, f"strict={options['strict']!r}"]
        if self.is_dynamic:
            numbers = sorted({number for given in self.fed for number in given.axes.values()})
            yield from (f"d{number} = Dim('d{number}')" for number in numbers if options["named_dims"])
            arguments.append(f"dynamic_shapes=[{', '.join(map(self._dims, self.fed))}]")
        yield from wrapped("exported = torch.export.export(", arguments, ")")
        if (table := options["decompositions"]) != "none":
            yield f"exported = exported.run_decompositions({'{}' if table == 'functional' else ''})"
        if options["reloaded"]:
            yield "torch.export.save(exported, archive := io.BytesIO())"
            yield "exported = torch.export.load(io.BytesIO(archive.getvalue()))"
        yield "compiled = exported.module()"
        yield from self.run("compiled")
        if upstreams:
            lists = self.seeded(), f"[{names(self.wanted)}]", f"[{', '.join(upstreams)}]"
            yield from wrapped("gradients = torch.autograd.grad(", [*lists, "allow_unused=True"], ")")


class PassesScript(ModeScript):
    imports = (
        "import copy",
        "from torch.fx.experimental.proxy_tensor import make_fx",
        "from torch.fx.passes.shape_prop import ShapeProp",
        "from torch.utils._pytree import tree_leaves",
    )

    def _traced(self) -> Iterator[str]:
        if self.variables["level"] == "aten":
            yield "tracer = make_fx(torch.func.functionalize(program), tracing_mode='fake')"
            yield "module = tracer(*copy.deepcopy(inputs))"
            return
        yield "module = torch.fx.symbolic_trace(program)"
        if self.writes:
            yield "for node in module.graph.find_nodes(op='get_attr'):  # A write must not outlast a call."
            yield "    with module.graph.inserting_after(node):"
            yield "        fresh = module.graph.call_method('clone', (node,))"
            yield "    node.replace_all_uses_with(fresh, lambda user: user is not fresh)"
        yield "ShapeProp(module).propagate(*copy.deepcopy(inputs))"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        yield f"inputs = [{names(self.inputs)}]"
        yield from self._traced()
        if self.weights:
            yield "placeholders = module.graph.find_nodes(op='placeholder')"
            yield f"for place in {list(self.variables['stored'])}:"
            yield "    module.register_buffer(f'weight_{place}', inputs[place].clone())"
            yield "    with module.graph.inserting_after(placeholders[-1]):"
            yield "        node = module.graph.get_attr(f'weight_{place}')"
            yield "    placeholders[place].replace_all_uses_with(node, propagate_meta=True)"
        if self.weights or self.writes:
            yield "module.recompile()"
        if kept := [name for name in self.variables[PASSES] if name not in self.variables[WITHOUT]]:
            yield from wrapped("for name in [", map(repr, kept), "]:")
            yield "    returned = offered[name](module)"
            yield "    returned = getattr(returned, 'graph_module', returned)"
            yield "    module = returned if isinstance(returned, torch.fx.GraphModule) else module"
            yield "    module.graph.lint()"
            yield "    module.recompile()"
        yield "result = tree_leaves(module(*inputs))"
