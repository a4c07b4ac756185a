"""PaddlePaddle."""

from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.calls import highest_rank, tensors_of
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import with_families
from fuzzops.adapters.shared_exemptions import GPU_LENIENCIES, OVERLAP_UNCHECKED
from fuzzops.core import dtypes
from fuzzops.core.case import members

_TF32_OFF = """__import__('os').putenv('NVIDIA_TF32_OVERRIDE', '0')
    if device.startswith(('cuda', 'gpu')) else None"""

# `paddle.grad` takes no result twice, and none that is a leaf.
_OF_GRAD = """[y.clone() if y.is_leaf or sum(y is z for z in result) > 1 else y for y in result]
    if isinstance(result, list) else result, inputs, upstream, allow_unused=True"""

# A cast would saturate the infinities of float8_e5m2, whose bits are the upper byte of a float16.
_AS_FLOAT8 = """(paddle.to_tensor((array.astype('float16').reshape(-1).view('int16') >> 8).astype('int8'))
    .view(dtype).reshape(array.shape) if dtype == 'float8_e5m2' and array.size
    else paddle.to_tensor(array).astype(dtype))"""

_INCIDENTAL = (
    r"(empty|full)(_like)?|full_int_array|full_with_tensor|fill",
    r"as_strided|view_shape|view_dtype|reshape|flatten|squeeze|unsqueeze|expand(_as)?|transpose",
    r"slice|strided_slice|as_real|as_complex",
    r"assign(_value|_out)?|contiguous|memcpy\w*|share_data|cast",
    r"shape(64)?|numel",
)


def _has_a_long_integer(call: Any) -> bool:
    return any(type(value) is int and abs(value) >= 2**31 for value in members(vars(call)).values())


CORE = Adapter(
    name="paddle",
    module="paddle",
    remedy="pip install paddlepaddle setuptools",
    imports="import paddle\nimport paddle.nn.functional as F",
    dtypes=(*dtypes.FLOATS, *dtypes.SIGNED, "uint8", "bool", *dtypes.COMPLEX, *dtypes.FLOAT8),
    spellings={},
    # Paddle takes uint16 for the bits of bfloat16, in both directions.
    upload=f"""{_AS_FLOAT8} if dtype in {dtypes.FLOAT8} else paddle.to_tensor(
        np.array(array.view('uint32') >> 16, 'uint16') if dtype == 'bfloat16' else array)""",
    wrap="""paddle.Tensor(
        value=guarded(np.array(array.view('uint32') >> 16, 'uint16') if dtype == 'bfloat16' else array),
        place=paddle.CPUPlace(), zero_copy=True)""",
    view="paddle.as_strided(storage, shape, strides, offset * itemsize)",
    dtype_name="str(tensor.dtype).removeprefix('paddle.')",
    download=f"""tensor.astype('float32').numpy() if dtype in {dtypes.FLOAT8}
        else np.array(tensor.numpy().astype('uint32') << 16, 'uint32').view('float32')
        if dtype == 'bfloat16' else tensor.numpy()""",
    track="tensor.detach()",
    # requires_grad_() came only with 3.3.
    mark="setattr(tensor, 'stop_gradient', False)",
    backward_takes_lists=True,
    backward=f"paddle.grad({_OF_GRAD})",
    retaining_backward=f"paddle.grad({_OF_GRAD}, retain_graph=True)",
    refill="tensor.detach().__setitem__(np.s_[...], source)",
    differentiable="not tensor.stop_gradient",
    no_backward=r"must implement the backward function",
    named_dtype="getattr(paddle, dtype)",
    gpus="paddle.device.cuda.device_count()",
    setup=(
        _TF32_OFF,
        # An op without a kernel on the device must say so, and not run on the CPU.
        "paddle.set_flags({'FLAGS_enable_api_kernel_fallback': False}) if device != 'cpu' else None",
        """paddle.set_flags({'FLAGS_cudnn_exhaustive_search': False})
            if device.startswith(('cuda', 'gpu')) else None""",
        "paddle.set_device(device.replace('cuda', 'gpu'))",
    ),
    tf32_off=(_TF32_OFF,),
    memory_variables={"FLAGS_gpu_memory_limit_mb": "{megabytes}"},
    sanitizer_variables={"FLAGS_use_system_allocator": "1"},
    joined="paddle.concat([part.detach().reshape([-1]) for part in tensors])",
    piece="flat[start:stop].reshape(list(shape)).clone()",
    full="paddle.full(list(shape), value, dtype)",
    inner="""paddle.utils.dlpack.from_dlpack(
        paddle.utils.dlpack.to_dlpack(flat[start:stop].reshape(list(shape))))""",
    event="paddle.device.current_stream().record_event(paddle.device.Event(enable_timing=True))",
    tiled="paddle.tile({tensor}, {repeats})",
    runners=("fuzzops.runners.paddle_tracer",),
    tracer="traced_kernels(names)",
    incidental=f"({'|'.join(_INCIDENTAL)})(_grad)?",
    exemptions=(
        *GPU_LENIENCIES,
        OVERLAP_UNCHECKED,
        Refusal(
            r"only supports access to dimension 0 to 9",
            "a result or a step of the op would have more than nine axes",
            when=lambda a: sum(tensor.ndim for tensor in tensors_of(a)) > 9 or highest_rank(a) > 7,
            source="the C++ API declares the highest rank of any tensor, as DDim::kMaxRank in "
            "paddle/common/ddim.h",
        ),
        Refusal(
            r"gemm requires GPU compute capability >= \d+",
            "this GPU is too old for the dtype",
            devices="!cpu",
            source="a limit of the hardware: a GPU has the dtypes of its compute capability",
        ),
        Refusal(
            r"Integer value -?\d+ exceeds int32 range",
            "the argument is an int32",
            when=_has_a_long_integer,
            source="the C++ API declares such arguments as int, as in paddle/phi/api/include/api.h: "
            "diagonal, tril",
        ),
    ),
    no_kernel=(
        r"(?s)\(NotFound\) The kernel (with key \(\w+, [^,]+, (?P<dtype>\w+)\))?"
        r".*(not registered|fail to fallback)"
    ),
    no_device=r"The device must be a string which is like",
)

ADAPTER = with_families(CORE, __name__)
