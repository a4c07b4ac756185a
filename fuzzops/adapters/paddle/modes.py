"""PaddlePaddle: static graphs, `to_static` and the inference predictor."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fuzzops.adapters import subscripts
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Gap, Leniency, ProgramGap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import WITHOUT, Mode, Option
from fuzzops.adapters.paddle import CORE
from fuzzops.adapters.paddle._scripts import InferenceScript, StaticScript, ToStaticScript
from fuzzops.adapters.subnormals import FLUSHING, has_subnormals
from fuzzops.core.case import Call, Case

_TRACING = "program, inputs, stored, dynamic"


def _has_another_dtype(call: Any) -> bool:
    """Than float32, which every op on floats is documented to take."""
    return bool({getattr(call, "dtype", None), *(t.dtype for t in tensors_of(call))} - {None, "float32"})


_SPELLINGS = {
    # paddle.narrow needs strides, which only eager tensors have.
    "narrow": """paddle.slice(x, [dim], [start],
        [2**31 - 1 if start < 0 and start + length == 0 else start + length])""",
    # A dynamic length reads as -1.
    "fused_scale_tril": """paddle.tril(x * scale, diagonal) if fill_value == 0 else paddle.masked_fill(
        x * scale, ~paddle.tril(paddle.ones_like(x, 'bool'), diagonal), fill_value)""",
}
_GAPS = (Gap("fill_diagonal", reason="only eager tensors have the method", source="Tensor.fill_diagonal_"),)
_REFUSALS = (
    Refusal(
        r"The data type of '.*' in \S+ must be",
        "a static graph checks for the documented dtypes",
        when=_has_another_dtype,
        source="the docstring of each op, which lists the dtypes of its arguments",
    ),
    Refusal(
        "Check data type error for op",
        "a static graph checks that there is a kernel for the dtype",
        when=_has_another_dtype,
        source="the docstring of each op, which lists the dtypes of its arguments",
    ),
    Refusal(
        r"pir\.Value' object has no attribute '\w+_'",
        "only eager tensors have the method in place",
        "zeros_like full_like diagonal_scatter",
        source="Tensor.zero_, fill_ and fill_diagonal_tensor_: only available in dygraph mode",
    ),
    Refusal(
        r"must be Tensor, but got paddle\.base\.libpaddle\.pir\.Value",
        "the kernel is bound only for eager tensors",
        """quantize_per_tensor quantize_per_channel dequantize dequantize_per_channel
        convolution_backward unfold_backward""",
        source="paddle.in_dynamic_mode, which guards such bindings in Paddle's own code, as in LinearQuanter",
    ),
    Refusal(
        r"len\(num_or_sections\) must not be more than",
        "a static graph makes no more parts than the axis has elements",
        "split",
        source="paddle.split: num_or_sections",
    ),
)


def _on_dynamic_tensors(case: Case) -> Iterator[Call]:
    varying = {name for name, _ in _dynamic_axes(case)}
    for call in case.calls:
        if not varying.isdisjoint(call.operands.values()):
            varying.update(call.results)
            yield call


def _dynamic_axes(case: Case) -> list[tuple[str, int]]:
    return [pair for dimension in case.compile_options.dynamic for pair in dimension.axes]


def _squeezes_a_dynamic_axis(case: Case) -> bool:
    """The kernel goes by the real length. Only later calls are built for the rank that was inferred."""
    has_one = case.is_graph and any(case.tensors[name].shape[axis] == 1 for name, axis in _dynamic_axes(case))
    return has_one and any(call.op == "squeeze" for call in _on_dynamic_tensors(case))


def _splits_a_dynamic_axis(case: Case) -> bool:
    for call in _on_dynamic_tensors(case):
        if call.op == "split" and isinstance(call.args["size"], int):
            x = case.tensors.get(name := call.operands["x"])
            if not x or (name, call.args["dim"] % x.ndim) in _dynamic_axes(case):
                return True
    return False


_SETTLED = "a Program has a fixed number of values, and InputSpec leaves only their lengths open"
_LENGTH_GAPS = (
    ProgramGap(
        _squeezes_a_dynamic_axis, "the rank of the result may depend on a dynamic length", source=_SETTLED
    ),
    ProgramGap(
        _splits_a_dynamic_axis, "the number of results may depend on a dynamic length", source=_SETTLED
    ),
)

STATIC = Mode(
    build=f"""OnIpu(program, wanted) if device == 'ipu'
        else StaticWithBackward(seeded, wanted, {_TRACING}) if wanted else Static({_TRACING})""",
    backward="compiled.backward(*inputs, *upstreams)",
    runners=("fuzzops.runners.paddle_static",),
    script=StaticScript,
    setup=[f"require_ipu() if device == 'ipu' else ({source})" for source in CORE.setup],
    dynamic=True,
    stores=True,
    aliases=False,
    spellings={
        **_SPELLINGS,
        "setitem": f"paddle.static.setitem(x.clone(), np.s_[{subscripts.KEY}], value)",
        # A Program returns only tensors.
        "empty": """(new := paddle.empty(list(shape), dtype, requires_grad=requires_grad)),
            paddle.full([], not new.stop_gradient, 'bool')""",
    },
    exemptions=(
        *_LENGTH_GAPS,
        *_GAPS,
        *_REFUSALS,
        Refusal(
            "the IPU gives no gradients",
            "it trains only through an optimiser",
            devices="ipu",
            source="fuzzops.runners.paddle_static.OnIpu builds no backward",
        ),
        Refusal(
            "must be Value, but got Variable",
            "the op has left the old IR, which the IPU needs",
            devices="ipu",
            source="paddle.static.IpuCompiledProgram takes a Program of the old IR",
        ),
    ),
)

_TO_STATIC = Mode(
    build=f"""WithParameters({_TRACING}) if stored
        else paddle.jit.to_static(program, list(map(input_spec, inputs, dynamic)), full_graph=True)
        if any(dynamic) else paddle.jit.to_static(program, full_graph=True)""",
    backward="""gradients([results[place] for place in seeded],
        [compiled.weights.get(place, inputs[place]) for place in wanted] if stored
        else [inputs[place] for place in wanted], upstreams)""",
    runners=("fuzzops.runners.paddle_to_static",),
    script=ToStaticScript,
    preload="import os; keep_sources_in(os.environ['FUZZOPS_CONVERTED'])",
    variables={
        "FUZZOPS_CONVERTED": "{folder}/converted",
        # Otherwise every error is wrapped in one that starts with the same words and quotes the source.
        "TRANSLATOR_DISABLE_NEW_ERROR": "1",
    },
    dynamic=True,
    stores=True,
    takes_numbers=True,
    spellings=_SPELLINGS,
    exemptions=(
        *_LENGTH_GAPS,
        *_GAPS,
        *_REFUSALS,
    ),
)

_OPTIONS = f"device, ir_optim, onednn, fc_passes, threads, {WITHOUT}"
# With one of these gone, the ops that it would have fused reach the passes after it.
_DELETED = """matmul_add_act_fuse_pass matmul_scale_fuse_pass matmul_elementwise_add_fuse_pass
    conv2d_bn_onednn_fuse_pass conv2d_bias_bn_onednn_fuse_pass conv2d_bias_fuse_pass constant_folding_pass
    common_subexpression_elimination_pass inplace_pass"""

_INFERENCE = replace(
    STATIC,
    build=f"Predictor(configure({_OPTIONS}), {_TRACING})",
    backward="",
    runners=("fuzzops.runners.paddle_inference",),
    script=InferenceScript,
    setup=None,
    simpler="static",
    options=(
        Option("ir_optim", (True, True, True, True, False)),
        Option("onednn", (False, True, True)),
        Option("fc_passes", (True, True, False)),
        Option("threads", (1, 1, 1, 2, 4)),
        Option(WITHOUT, _DELETED.split(), several=True),
    ),
    passes=f"passes_of({_OPTIONS})",
    exemptions=(
        *STATIC.exemptions,
        Leniency(
            FLUSHING,
            "",
            "a predictor runs with subnormals flushed to zero",
            has_subnormals,
            devices="cpu",
            source="Paddle's makers chose it for speed: https://github.com/PaddlePaddle/Paddle/pull/29924",
        ),
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.training,
            "saving a model ends its training mode",
            source="paddle.static.save_inference_model saves the program for inference",
        ),
        Gap(
            "adam adamw",
            reason="a predictor does not train, and would keep the powers of beta from run to run",
            source="paddle.static.save_inference_model saves the program for inference",
        ),
        Refusal(
            "is_test attribute should be set to False",
            "a predictor's pooling has no backward",
            "avg_pool2d_backward adaptive_avg_pool2d_backward",
            source="paddle.static.save_inference_model saves the program for inference",
        ),
    ),
)

FAMILY = Family(modes={"static": STATIC, "to_static": _TO_STATIC, "inference": _INFERENCE})
