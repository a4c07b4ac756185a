"""PyTorch."""

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.family import with_families
from fuzzops.adapters.shared_exemptions import GPU_LENIENCIES
from fuzzops.core import dtypes


def _off(owner: str, switch: str) -> str:
    return f"setattr(torch.backends.{owner}, '{switch}', False) if device.startswith('cuda') else None"


_TF32_OFF = (_off("cudnn", "allow_tf32"), _off("cuda.matmul", "allow_tf32"))

_DTYPE_WORDS = {
    "Bool": "bool",
    "Byte": "uint8",
    "UInt16": "uint16",
    "UInt32": "uint32",
    "UInt64": "uint64",
    "Char": "int8",
    "Short": "int16",
    "Int": "int32",
    "Long": "int64",
    "Half": "float16",
    "BFloat16": "bfloat16",
    "Float8_e4m3fn": "float8_e4m3fn",
    "Float8_e5m2": "float8_e5m2",
    "Float": "float32",
    "Double": "float64",
    "ComplexFloat": "complex64",
    "ComplexDouble": "complex128",
}

_INCIDENTAL = (
    r"(new_)?(empty|zeros|ones|full)(_like|_strided|_permuted)?|_efficientzerotensor|scalar_tensor|lift_fresh",
    r"fill|zero|resize(_as)?|_resize_output|set",
    r"(as_strided|view|_unsafe_view|reshape|expand|select|slice|narrow|squeeze|unsqueeze)(_as|_backward)?",
    r"_reshape_alias|alias|detach|(un)?flatten|t|mT|mH|numpy_T|transpose|permute|movedim|unbind",
    r"broadcast_to|broadcast_tensors|view_as_(real|complex)|real|imag|_?conj|_neg_view|resolve_(conj|neg)",
    r"copy|clone|contiguous|to|_to_copy|type_as",
    r"item|_local_scalar_dense|is_nonzero|is_same_size|result_type|can_cast|promote_types",
    r"_has_compatible_shallow_copy_type|_nnpack_available|_fused_sdp_choice|_linalg_check_errors",
)

CORE = Adapter(
    name="torch",
    module="torch",
    remedy="pip install torch",
    imports="import torch\nimport torch.nn.functional as F",
    dtypes=dtypes.STORED,
    spellings={},
    upload=f"""torch.from_numpy(array).to(device, getattr(torch, dtype)) if dtype in {dtypes.NOT_IN_NUMPY}
        else torch.from_numpy(array) if device == 'cpu' else torch.from_numpy(array).to(device)""",
    wrap="""torch.from_numpy(guarded(np.array(array.view('uint32') >> 16, 'int16'))).view(torch.bfloat16)
        if dtype == 'bfloat16' else torch.from_numpy(guarded(array))""",
    view="storage.as_strided(shape, strides, offset)",
    lazy_views={"conjugate": "tensor.conj()", "negative": "torch._neg_view(tensor)"},
    refuses_overlap=r"written-to tensor refer to a single memory location",
    dtype_name="str(tensor.dtype).removeprefix('torch.')",
    download=f"(tensor.float() if dtype in {dtypes.NOT_IN_NUMPY} else tensor).numpy(force=True)",
    track="tensor.requires_grad_()",
    backward_takes_lists=True,
    backward="torch.autograd.grad(result, inputs, upstream, allow_unused=True)",
    retaining_backward="torch.autograd.grad(result, inputs, upstream, allow_unused=True, retain_graph=True)",
    refill="tensor.detach().copy_(source)",
    differentiable="tensor.requires_grad",
    no_backward="|".join(
        (
            r"call numpy\(\) on Tensor that requires grad",
            r"export tensors that require gradient",
            r"arguments don't support automatic differentiation",
            r"must implement either the backward or vjp",
            r"no autograd formula was registered",
        )
    ),
    named_dtype="getattr(torch, dtype)",
    gpus="torch.cuda.device_count()",
    setup=(
        *_TF32_OFF,
        # These trade precision for speed, which the bounds do not allow for, or pick a kernel by the clock.
        _off("cudnn", "benchmark"),
        _off("cuda.matmul", "allow_fp16_reduced_precision_reduction"),
        _off("cuda.matmul", "allow_bf16_reduced_precision_reduction"),
        # Triton's kernels and `occupy` run on the current device, wherever the tensors are.
        "torch.cuda.set_device(device) if device.startswith('cuda:') else None",
    ),
    # `torch.func` and fake tensors load the last two, which would take each new worker over a second.
    preload="import torch.fx.experimental.symbolic_shapes\n"
    "import torch._dynamo, torch._decomp.decompositions_for_jvp",
    forks_on_gpu=True,
    share_memory="torch.cuda.set_per_process_memory_fraction(share, int(device.partition(':')[2] or 0))",
    sanitizer_variables={"PYTORCH_NO_CUDA_MEMORY_CACHING": "1"},
    joined="torch.cat([part.detach().reshape(-1) for part in tensors])",
    piece="flat.as_strided(shape, strides, start).clone()",
    full="torch.full(shape, value, dtype=getattr(torch, dtype), device=device)",
    reinterpreted="tensor.view(getattr(torch, dtype))",
    inner="""flat.new_empty(0).set_(
        flat.untyped_storage()[start * itemsize : stop * itemsize], 0, shape, strides)""",
    allocations="PaddedAllocations(device, count, value)",
    script_allocations="Tails(device, count, value)",
    runners=(
        "fuzzops.runners.torch_allocations",
        "fuzzops.runners.torch_tails",
        "fuzzops.runners.torch_tracer",
    ),
    kernel_runners=("fuzzops.runners.torch_modules", "fuzzops.runners.torch_library"),
    tracer="traced_operators(names)",
    recorder="RecordedCalls(calls)",
    incidental="|".join(_INCIDENTAL),
    event="torch.cuda.current_stream(device).record_event(torch.cuda.Event(enable_timing=True))",
    occupy="torch.cuda._sleep(int(seconds * 2e9))",
    tiled="{tensor}.repeat({repeats})",
    tf32_off=_TF32_OFF,
    variables={
        # cuDNN keeps a plan for each shape. Its default of 10,000 takes 2 GiB, half of a worker's limit.
        "TORCH_CUDNN_V8_API_LRU_CACHE_LIMIT": "500",
        # Else a module that asks whether there is a GPU starts CUDA.
        "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
    },
    exemptions=GPU_LENIENCIES,
    no_kernel="|".join(
        (
            r"(not implemented for '|expects float32 or float64 dtypes, got: torch\.)(?P<dtype>\w+)",
            r"Could not run '\S+' with arguments",
            r"not currently implemented for",
        )
    ),
    dtype_words=_DTYPE_WORDS,
    no_device=r"Expected one of cpu, cuda",
)

ADAPTER = with_families(CORE, __name__)
