"""PyTorch."""

from fuzzops import dtypes
from fuzzops.adapters.adapter import GPU_LENIENCIES, Adapter
from fuzzops.adapters.family import with_families

_CORE = Adapter(
    name="torch",
    module="torch",
    remedy="pip install torch",
    imports="import torch\nimport torch.nn.functional as F",
    dtypes=dtypes.ALL,
    spellings={},
    upload="""torch.from_numpy(array).to(device, torch.bfloat16) if dtype == 'bfloat16'
        else torch.from_numpy(array) if device == 'cpu' else torch.from_numpy(array).to(device)""",
    view="storage.as_strided(shape, strides, offset)",
    dtype_name="str(tensor.dtype).removeprefix('torch.')",
    download="(tensor.float() if dtype == 'bfloat16' else tensor).numpy(force=True)",
    track="tensor.requires_grad_()",
    backward="torch.autograd.grad(result, inputs, upstream, allow_unused=True)",
    gpus="torch.cuda.device_count()",
    # These trade precision for speed by default, which the bounds do not allow for.
    setup=[
        f"None if device == 'cpu' else setattr(torch.backends.{owner}, '{switch}', False)"
        for owner, switch in (
            ("cudnn", "allow_tf32"),
            ("cuda.matmul", "allow_tf32"),
            ("cuda.matmul", "allow_fp16_reduced_precision_reduction"),
            ("cuda.matmul", "allow_bf16_reduced_precision_reduction"),
        )
    ],
    preload="import torch.fx.experimental.symbolic_shapes",
    leniencies=GPU_LENIENCIES,
    no_kernel=r"not implemented for '\w+'",
)

ADAPTER = with_families(_CORE, __name__)
