"""PaddlePaddle: its modes as a reproducer has them."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from fuzzops.adapters.mode_script import Input, ModeScript, first_names, names, wrapped
from fuzzops.runners.pass_syntax import parse_pass

_STATIC_MODE = "paddle.pir_utils.IrGuard()"


def _arrays(variable: str, inputs: Sequence[Input]) -> list[str]:
    pairs = [f"{given.parameter!r}: {given.name}" for given in inputs]
    if len(pairs) <= 3:
        return wrapped(f"{variable} = {{", (f"{pair}.numpy()" for pair in pairs), "}")
    arrays = f"{variable} = {{name: tensor.numpy() for name, tensor in {variable}.items()}}"
    return [*wrapped(f"{variable} = {{", pairs, "}"), arrays]


class _Traced(ModeScript):
    imports = (
        "import tempfile",
        "from paddle.nn.initializer import Constant",
        "from paddle.pir.core import create_parameter",
        *(
            f"from paddle.static import {name}"
            for name in ("Executor", "Program", "Scope", "data", "program_guard")
        ),
        *(f"from paddle.static import {name}" for name in ("save_inference_model", "scope_guard")),
    )

    @property
    def feeds(self) -> list[str]:
        return ["first_feed", "feed"] if self.has_first_call else ["feed"]

    def program(self, place: str) -> Iterator[str]:
        """It ends inside the guard of `main`, with the `fetches`. The weights are loaded at `place`."""
        yield from _arrays("feed", self.fed)
        if self.has_first_call:
            others = [given for given in self.fed if given.first != given.name]
            firsts = (f"{given.parameter!r}: {given.first}.numpy()" for given in others)
            yield from wrapped("first_feed = feed | {", firsts, "}")
        if self.is_dynamic:
            yield f"shapes = { {given.parameter: given.shape(-1) for given in self.fed if given.axes} }"
        if self.weights:
            yield from _arrays("parameters", self.weights)
        shape = "shapes.get(name, a.shape)" if self.is_dynamic else "a.shape"
        yield "main, scope = Program(), Scope()"
        yield f"with {_STATIC_MODE}, program_guard(main, Program()):"
        yield f"    symbols = {{name: data(name, {shape}, a.dtype) for name, a in feed.items()}}"
        if self.weights:
            yield "    for name, a in parameters.items():"
            yield "        symbols[name] = create_parameter(a.dtype, a.shape, name, initializer=Constant())"
            yield "        symbols[name].stop_gradient = True"
            yield f"        scope.var(name).get_tensor().set(a, {place})"
        if self.wanted:
            yield f"    leaves = [symbols[name] for name in {[given.parameter for given in self.wanted]}]"
            yield "    for leaf in leaves:"
            yield "        leaf.stop_gradient = False"
        yield "    fetches = list(program(**symbols))"


class StaticScript(_Traced):
    @classmethod
    def serves(cls, device: str) -> bool:
        return device != "ipu"

    def _gradients(self) -> Iterator[str]:
        yield f"    results = {self.seeded('fetches[{}]')}"
        yield "    seeds = [data(name, y.shape, y.dtype) for name, y in zip(upstreams, results, strict=True)]"
        yield "    found = paddle.static.gradients(results, leaves, seeds)"
        yield "    pairs = zip(leaves, found, strict=True)"
        yield "    fetches = [paddle.zeros_like(leaf) if g is None else g for leaf, g in pairs]"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        place = "paddle.CPUPlace()" if self.device == "cpu" else "paddle.framework._current_expected_place()"
        if upstreams:
            yield from wrapped("upstreams = {", (f"{name!r}: {name}.numpy()" for name in upstreams), "}")
        yield from self.program(place)
        if upstreams:
            yield from self._gradients()
        executor = "Executor()"
        if self.has_first_call and not upstreams:
            yield f"    executor = {executor}"
            yield "    executor.run(main, first_feed, fetches, scope=scope)"
            executor = "executor"
            if self.writes and self.weights:
                yield "    for name, a in parameters.items():"
                yield f"        scope.var(name).get_tensor().set(a, {place})"
        feed = "feed | upstreams" if upstreams else "feed"
        yield f"    arrays = {executor}.run(main, {feed}, fetches, scope=scope)"
        yield f"{'gradients' if upstreams else 'result'} = [paddle.to_tensor(array) for array in arrays]"


class InferenceScript(_Traced):
    def _config(self) -> Iterator[str]:
        options, without = self.variables, list(self.variables["without"])
        yield "config = paddle.inference.Config()"
        if self.device != "cpu":
            yield f"config.enable_use_gpu(100, {int(self.device.partition(':')[2] or 0)})"
        yield f"config.{'enable' if options['onednn'] and self.device == 'cpu' else 'disable'}_onednn()"
        if options["threads"] != 1:
            yield f"config.set_cpu_math_library_num_threads({options['threads']!r})"
        if not options["ir_optim"]:
            yield from ("config.switch_ir_optim(False)", "config.enable_custom_passes([], True)")
        if not options["fc_passes"]:
            yield "config.disable_onednn_fc_passes()"
            without += ["fc_onednn_enable_pass", "fc_activation_fuse_pass"]
        if len(without) == 1:
            yield f"config.delete_pass({without[0]!r})"
        elif without:
            yield from wrapped("for name in [", map(repr, without), "]:")
            yield "    config.delete_pass(name)"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        yield from self.program("paddle.CPUPlace()")
        yield from self._config()
        yield f"with {_STATIC_MODE}, scope_guard(scope), tempfile.TemporaryDirectory() as folder:"
        yield "    model, fed = f'{folder}/m', [symbols[name] for name in feed]"
        yield "    save_inference_model(model, fed, fetches, None, program=main, skip_prune_program=True)"
        yield "    config.set_model(f'{model}.json', f'{model}.pdiparams')"
        yield "    predictor = paddle.inference.create_predictor(config)"
        for feed in self.feeds:
            run = f"predictor.run([paddle.to_tensor({feed}[name]) for name in predictor.get_input_names()])"
            yield f"result = {run}" if feed == "feed" else run


class PassesScript(_Traced):
    kept: ClassVar[str]
    """A template for the passes that are run."""

    def _passes(self) -> Iterator[str]:
        passes = [parse_pass(text) for text in self.value(self.kept)]
        given = "'__param_scope__': scope" + (
            ", '__place__': place" if self.device.startswith(("cuda", "gpu")) else ""
        )
        if any(attributes for _, attributes in passes):
            yield from wrapped("for name, attributes in [", map(repr, passes), "]:")
            given += ", **attributes"
        else:
            yield from wrapped("for name in [", (repr(name) for name, _ in passes), "]:")
        yield "    manager = paddle.pir.PassManager(opt_level=4)"
        yield f"    manager.add_pass(name, {{{given}}})"
        yield "    manager.run(main)"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        if self.device == "cpu":
            yield f"with {_STATIC_MODE}, program_guard(Program()):"
            yield "    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops."
        else:
            yield "place = paddle.framework._current_expected_place()"
        yield from self.program("paddle.CPUPlace()")
        yield "    for number, fetched in enumerate(fetches):"
        yield "        paddle._pir_ops.fetch(fetched, f'fetch{number}', number).persistable = True"
        yield from self._passes()
        if self.device != "cpu" and self.weights:
            yield "for op in main.global_block().ops:"
            yield "    if op.name() == 'builtin.parameter':"
            yield "        held = scope.find_var(op.attrs()['parameter_name']).get_tensor()"
            yield "        held.set(np.array(held), place)"
        yield f"with {_STATIC_MODE}:"
        for feed in self.feeds:
            run = f"Executor().run(main, {feed}, [], scope=scope)"
            yield f"    arrays = {run}" if feed == "feed" else f"    {run}"
        yield "result = [paddle.to_tensor(array) for array in arrays]"


class ToStaticScript(ModeScript):
    imports = ("from paddle.nn import Parameter", "from paddle.static import InputSpec")

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        function, specs = "program", ""
        if self.weights:
            function = "forward"
            yield from wrapped(
                "parameters = {", (f"{given.name!r}: {given.name}" for given in self.weights), "}"
            )
            yield "for name, tensor in parameters.items():"
            yield "    parameters[name] = Parameter(tensor.detach().clone(), not tensor.stop_gradient)"
            yield f"def forward({names(self.fed)}):"
            yield from wrapped("    return program(", self.arguments("parameters[{!r}]"), ")")
        if self.weights or self.is_dynamic:
            specs, spec = "specs, ", "InputSpec({}, {!r}, stop_gradient={})"
            listed = (
                spec.format(given.shape(None), given.tensor.dtype, not given.is_wanted) for given in self.fed
            )
            yield from wrapped("specs = [", listed, "]")
        yield f"compiled = paddle.jit.to_static({function}, {specs}full_graph=True)"
        if self.has_first_call:
            yield f"compiled({first_names(self.fed)})"
            if self.writes and self.weights:
                yield f"for parameter, tensor in zip(parameters.values(), [{names(self.weights)}]):"
                yield "    parameter.set_value(tensor.numpy())"
        yield f"result = compiled({names(self.fed)})"
        if upstreams:
            leaves = (
                f"parameters[{given.name!r}]" if given.is_weight else given.name for given in self.wanted
            )
            lists = self.seeded("result[{}].clone()"), f"[{', '.join(leaves)}]", f"[{', '.join(upstreams)}]"
            yield from wrapped("gradients = paddle.grad(", [*lists, "allow_unused=True"], ")")
