"""PyTorch: DTensors on a mesh of local ranks."""

from dataclasses import replace

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.sharding import KIND, placement_of_new, sharded_mode
from fuzzops.adapters.torch.creation import DTYPE
from fuzzops.core import dtypes

_NEW = f"{DTYPE}, placements=layout({placement_of_new('shape', 'broadcast')})"
_LOCAL = f"{DTYPE}, device={KIND}"

_SHARDED = replace(
    sharded_mode("torch_sharded", "torch.cuda.device_count()", empty_shards=True),
    # Every rank would import these at its first op, which takes a second.
    preload="import torch._dynamo, torch.distributed.tensor",
    # Neither gloo nor NCCL sends these.
    dtypes=[dtype for dtype in dtypes.ALL if dtype not in ("int16", "uint16", "uint32", "uint64")],
    spellings={
        "empty": f"(new := dtensor.empty(shape, {_NEW}, requires_grad=requires_grad)), new.requires_grad",
        "zeros": f"dtensor.zeros(shape, {_NEW})",
        "ones": f"dtensor.ones(shape, {_NEW})",
        "full": f"dtensor.full(shape, fill_value, {_NEW})",
        # These have no factory of DTensors.
        "arange": f"spread(torch.arange(start, end, step, {_LOCAL}), 'split 0')",
        "linspace": f"spread(torch.linspace(start, end, steps, {_LOCAL}), 'split 0')",
        "logspace": f"spread(torch.logspace(start, end, steps, base, {_LOCAL}), 'split 0')",
        "eye": f"spread(torch.eye(n, n if m is None else m, {_LOCAL}), 'split 1')",
        "fused_scale_tril": f"""torch.tril(x * scale, diagonal) if fill_value == 0
        else (x * scale).masked_fill(
        spread(~torch.ones(x.shape[-2:], dtype=torch.bool, device={KIND}).tril(diagonal), 'broadcast'),
        fill_value)""",
    },
    exemptions=(
        Refusal(
            r"does not have a sharding strategy registered",
            "the op has no sharding rule",
            source="raised in torch/distributed/tensor/_sharding_prop.py",
        ),
        Refusal(
            r"^RuntimeError: aten\.[\w.]+\s+Sharding propagation",
            "the result's shape depends on the data",
            source="raised in torch/distributed/tensor/_dispatch.py",
        ),
        Refusal(
            r"Please redistribute|cannot be performed without redistribution|require placement changes"
            r"|nll_loss cannot be evenly sharded",
            "the op does not take this placement",
            source="raised in torch/distributed/tensor/_ops",
        ),
        Refusal(
            r"redistribute from .* not supported yet|from one partial type",
            "no such redistribution",
            source="raised in torch/distributed/tensor/_redistribute.py",
        ),
        Refusal(
            r"as_strided not supported|does not support _StridedShard",
            "DTensor has no such view",
            source="raised in torch/distributed/tensor/_dispatch.py and _nonlinear_redux.py",
        ),
    ),
)

FAMILY = Family(modes={"sharded": _SHARDED})
