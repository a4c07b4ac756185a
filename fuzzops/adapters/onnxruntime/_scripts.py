"""ONNX Runtime: a model and its session as a reproducer has them, node by node."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from fuzzops.adapters.mode_script import ModeScript, wrapped
from fuzzops.adapters.template import render

_ONCE_OPTIMISED = "once optimised: "


def _plain(value: Any) -> str:
    return render("value", {"value": value})


def _array(values: Any, shape: Sequence[int], dtype: str) -> str:
    if 0 in shape:
        return f"np.zeros({tuple(shape)}, {dtype!r})"
    return f"np.array({_plain(values)}, {dtype!r})"


def _node(kind: str, operands: list[str], results: list[str], attributes: dict[str, Any]) -> str:
    keywords = [
        f"{name}={f'from_array({_array(**value)})' if isinstance(value, dict) else _plain(value)}"
        for name, value in attributes.items()
    ]
    return f"make_node({', '.join([repr(kind), repr(operands), repr(results), *keywords])})"


class SessionScript(ModeScript):
    """Tensors bear numbers, as in a worker, since a symptom leaves the numbers out of an error."""

    imports = (
        "import onnxruntime as ort",
        *(
            f"from onnx.helper import {name}"
            for name in ("make_graph", "make_model", "make_node", "make_opsetid")
        ),
        "from onnx.helper import make_tensor_value_info",
        "from onnx import TensorProto",
        "from onnx.numpy_helper import from_array",
    )
    ends_with_call = True
    trace = "listing(program, inputs, stored, dynamic, opset, blanks)"
    level: ClassVar[str] = "'ORT_DISABLE_ALL'"
    disabled: ClassVar[str] = "[]"
    """Both are templates."""

    def setup(self, usual: Sequence[str]) -> Sequence[str]:
        return [] if self.device == "cpu" else ["hasattr(ort, 'preload_dlls') and ort.preload_dlls()"]

    def _model(self) -> Iterator[str]:
        traced, info = self.traced, "make_tensor_value_info({!r}, TensorProto.{}, {})"
        yield from wrapped("nodes = [", (_node(*node) for node in traced["nodes"]), "]")
        for side in ("inputs", "outputs"):
            yield from wrapped(f"{side} = [", (info.format(*described) for described in traced[side]), "]")
        constants = [
            f"from_array({self.inputs[held].name if isinstance(held, int) else _array(**held)}, {name!r})"
            for name, held in traced["constants"].items()
        ]
        if constants:
            yield from wrapped("constants = [", constants, "]")
        yield f"graph = make_graph(nodes, 'program', inputs, outputs{', constants' if constants else ''})"
        opsets = ", ".join(f"make_opsetid({domain!r}, {version})" for domain, version in traced["opsets"])
        yield f"model = make_model(graph, ir_version=10, opset_imports=[{opsets}])"

    def _session(self) -> Iterator[str]:
        yield "options = ort.SessionOptions()"
        yield f"options.graph_optimization_level = ort.GraphOptimizationLevel.{self.value(self.level)}"
        yield "options.intra_op_num_threads = 1"
        arguments = ["model.SerializeToString()", "options", "['CPUExecutionProvider']"]
        if self.device != "cpu":
            yield "options.add_session_config_entry('session.disable_cpu_ep_fallback', '1')"
            settings = {"device_id": self.device[5:] or "0", "use_tf32": "0"}
            settings["cudnn_conv_algo_search"] = "HEURISTIC"
            arguments[2:] = ["['CUDAExecutionProvider']", repr([settings])]
        if disabled := self.value(self.disabled):
            arguments.append(f"disabled_optimizers={disabled}")
        opening = wrapped("session = ort.InferenceSession(", [*arguments, "enable_fallback=0"], ")")
        if _ONCE_OPTIMISED not in self.error:
            yield from opening
            return
        yield from ("try:", *(f"    {line}" for line in opening), "except Exception as error:")
        yield f"    raise RuntimeError(f'{_ONCE_OPTIMISED}{{error}}') from error"

    def lines(self, upstreams: Sequence[str]) -> Iterator[str]:
        yield from self._model()
        yield from self._session()
        fed = list(zip((name for name, *_ in self.traced["inputs"]), self.fed, strict=True))
        if self.has_first_call:
            yield from wrapped(
                "session.run(None, {", (f"{name!r}: {given.first}" for name, given in fed), "})"
            )
        opening = f"result = session.run({self.traced['results']}, {{"
        yield from wrapped(opening, (f"{name!r}: {given.name}" for name, given in fed), "})")
        for pairs in (f"result[{place}]" for place in self.traced["complex"]):
            yield f"{pairs} = {pairs}.view(np.result_type({pairs}, np.complex64))[..., 0]"
