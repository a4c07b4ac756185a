"""OneFlow."""

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.calls import highest_rank
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import with_families
from fuzzops.adapters.shared_exemptions import GPU_LENIENCIES, OVERLAP_UNCHECKED
from fuzzops.core import dtypes

_TF32_OFF = "None if device == 'cpu' else __import__('os').putenv('NVIDIA_TF32_OVERRIDE', '0')"

# The error lists the dtype of each operand and result. float32 is taken only if there is no other.
_NO_KERNEL = r"""(?sx)Cannot\ find\ the\ kernel\ matching.*?DataType_Name\ of\ \w+:\ k
    (?P<dtype>(?!Float\b)\w+|Float\b(?!.*DataType_Name\ of\ \w+:\ k(?!Float\b)))"""
_DTYPE_WORDS = {
    "Float": "float32",
    "Double": "float64",
    **{word: word.lower() for word in ("Float16", "BFloat16", "Int8", "UInt8", "Int32", "Int64", "Bool")},
}

_CORE = Adapter(
    name="oneflow",
    module="oneflow",
    remedy="fuzzops env add oneflow",
    imports="import oneflow as flow\nimport oneflow.nn.functional as F",
    dtypes=(*dtypes.FLOATS, "int32", "int64", "int8", "uint8", "bool"),
    spellings={},
    upload="""flow.tensor(array, device=device).to(flow.bfloat16) if dtype == 'bfloat16'
        else flow.tensor(array, device=device)""",
    # It cannot take foreign memory for bfloat16.
    wrap="flow.tensor(array).to(flow.bfloat16) if dtype == 'bfloat16' else flow.from_numpy(guarded(array))",
    view="flow.as_strided(storage, shape, strides, offset)",
    dtype_name="str(tensor.dtype).removeprefix('oneflow.')",
    download="tensor.detach().numpy()",
    track="tensor.requires_grad_()",
    # detach() would lose the storage offset.
    forget="setattr(tensor, 'grad', None)",
    # flow.autograd.grad raises for an input that the result does not depend on.
    backward_takes_lists=True,
    backward="""([y.backward(u, retain_graph=True) for y, u in zip(result, upstream) if y.requires_grad]
        if isinstance(result, list) else result.requires_grad and result.backward(upstream),
        [leaf.grad for leaf in inputs])[1]""",
    differentiable="tensor.requires_grad",
    named_dtype="getattr(flow, dtype)",
    gpus="flow.cuda.device_count()",
    setup=(_TF32_OFF,),
    tf32_off=(_TF32_OFF,),
    # Naming the frames of a failed check takes a third of a second.
    variables={"GLOG_symbolize_stacktrace": "false"},
    wait="flow._oneflow_internal.eager.Sync()",
    tiled="{tensor}.repeat(*{repeats})",
    exemptions=(
        *GPU_LENIENCIES,
        OVERLAP_UNCHECKED,
        Refusal(
            "Cannot find the kernel matching",
            "pointwise kernels take at most eight axes",
            when=lambda a: highest_rank(a) > 8,
            source="the C++ API declares the highest rank, as kMaxNumDims in oneflow/core/common/constant.h",
        ),
    ),
    no_kernel=_NO_KERNEL,
    dtype_words=_DTYPE_WORDS,
    no_device=r"Expected one of cpu, cuda",
    # 0.9.0 is the last release. It does not import without cuDNN and cuBLAS, even for the CPU.
    requirements=(
        "oneflow==0.9.0",
        "numpy<1.24",
        "nvidia-cudnn-cu11==8.5.0.96",
        "nvidia-cublas-cu11==11.10.3.66",
    ),
    python="3.10",
    machines=("Linux x86_64",),
)

ADAPTER = with_families(_CORE, __name__)
