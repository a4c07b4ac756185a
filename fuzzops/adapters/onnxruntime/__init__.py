"""ONNX Runtime. Each op is spelt as the ONNX operator that means it, and the specification decides."""

from fuzzops.adapters.adapter import AS_UPLOAD, Adapter
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import with_families
from fuzzops.adapters.shared_exemptions import GPU_LENIENCIES
from fuzzops.core import dtypes

_CORE = Adapter(
    name="onnxruntime",
    module="onnxruntime",
    remedy="pip install onnxruntime onnx",
    imports="",
    runners=tuple(f"fuzzops.runners.onnx_{name}" for name in ("graph", "idioms", "session")),
    # Sessions take and give NumPy arrays, which have no bfloat16, and no kernel takes complex numbers.
    dtypes=tuple(name for name in dtypes.REAL if name not in dtypes.EMULATED),
    spellings={},
    upload="array",
    wrap=AS_UPLOAD,
    view="np.lib.stride_tricks.as_strided(storage[offset:], shape, [step * itemsize for step in strides])",
    dtype_name="tensor.dtype.name",
    download="np.asarray(tensor)",
    gpus="count_gpus()",
    setup=["None if device == 'cpu' else require_cuda(device)"],
    exemptions=(
        *GPU_LENIENCIES,
        Refusal(
            "fallback to CPU EP has been explicitly disabled",
            "a node would run on the CPU",
            devices="!cpu",
            source="onnxruntime_session_options_config_keys.h: session.disable_cpu_ep_fallback",
        ),
        Refusal(
            "support for domain ai.onnx is till opset",
            "this release does not have the opset",
            source="https://onnxruntime.ai/docs/reference/compatibility.html: ONNX opset support",
        ),
    ),
    # Anchored, so that they do not excuse a model which fails only once it is optimised.
    # The error for an operator that ONNX specifies and the runtime lacks names no dtype.
    no_kernel=(
        r"^(NotImplemented: |InvalidArgument: .*Unsupported data type: \w+PrimitiveDataType|"
        r"(ValidationError: .*has unsupported type: |InvalidGraph: .*Type Error: Type ')"
        r"tensor\()(?P<dtype>(?<=\()\w+|)"
    ),
    dtype_words={"float": "float32", "double": "float64"},
    no_device=r"is run only on cpu and cuda",
)

ADAPTER = with_families(_CORE, __name__)
