"""TensorFlow: a `tf.function` as a reproducer has it."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from fuzzops.adapters.mode import WITHOUT
from fuzzops.adapters.mode_script import Input, ModeScript, names, wrapped


def _spec(given: Input) -> str:
    return f"tf.TensorSpec({given.shape(None)}, {given.tensor.dtype!r})"


_DENSE = "[None if g is None else tf.convert_to_tensor(g) for g in found]"
_GPU = "tf.config.list_physical_devices('GPU')[int(device.partition(':')[2] or 0)]"
_ON_GPU = (
    """os.environ.update(TF_CUDNN_USE_AUTOTUNE='0',
        XLA_FLAGS='--xla_gpu_autotune_level=0 ' + os.getenv('XLA_FLAGS', ''))""",
    f"tf.config.set_visible_devices([{_GPU}], 'GPU')",
    f"tf.config.experimental.set_memory_growth({_GPU}, True)",
    "tf.config.set_soft_device_placement(False)",
    "tf.device('/GPU:0').__enter__()",
)


class EagerScript(ModeScript):
    def _tape(self, upstreams: Sequence[str]) -> Iterator[str]:
        yield "with tf.GradientTape() as tape:"
        yield f"    tape.watch(leaves := [{names(self.wanted)}])"
        yield f"    result = program({names(self.inputs)})"
        yield f"    targets = {self.seeded('tf.identity(result[{}])')}"
        yield f"found = tape.gradient(targets, leaves, [{', '.join(upstreams)}])"

    def setup(self, usual: Sequence[str]) -> Sequence[str]:
        # The first chooses the device.
        return usual if self.device == "cpu" else [*_ON_GPU, *usual[1:]]

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        if upstreams:
            yield from self._tape(upstreams)
            yield f"gradients = {_DENSE}"
        else:
            yield f"result = program({names(self.inputs)})"


class XlaScript(EagerScript):
    options: ClassVar[str] = "jit_compile=True, autograph=False"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        options, parameters = self.options, ", ".join([*(given.name for given in self.fed), *upstreams])
        if self.weights:
            form = "tf.Variable(tensor)" if self.variables["weights"] == "variables" else "tensor.numpy()"
            yield f"captured = [{form} for tensor in [{names(self.weights)}]]"
        if self.is_dynamic:
            seeds = (f"tf.TensorSpec([None] * {name}.ndim, {name}.dtype)" for name in upstreams)
            yield from wrapped("signature = [", [*map(_spec, self.fed), *seeds], "]")
            options = f"input_signature=signature, {options}"
        yield f"@tf.function({options})"
        yield f"def compiled({parameters}):"
        if self.weights:
            yield f"    [{names(self.weights)}] = map(tf.convert_to_tensor, captured)"
        if upstreams:
            yield from (f"    {line}" for line in self._tape(upstreams))
            yield f"    return {_DENSE}"
            yield f"gradients = compiled({parameters})"
        else:
            yield f"    return program({names(self.inputs)})"
            yield from self.run("compiled")


class FunctionScript(XlaScript):
    options = "jit_compile=False, autograph=False"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        # Grappler's other optimisers are on by default.
        switches = ["'min_graph_nodes': -1", *(f"{name!r}: False" for name in self.variables[WITHOUT])]
        yield from wrapped("tf.config.optimizer.set_experimental_options({", switches, "})")
        yield from super().lines(upstreams)
