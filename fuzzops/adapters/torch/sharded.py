"""PyTorch: DTensors on a mesh of local ranks."""

from dataclasses import replace

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.sharding import KIND, placement_of_new, sharded_mode, writes
from fuzzops.adapters.torch.compile import SHAPED_BY_VALUES, is_shaped_by_values
from fuzzops.adapters.torch.creation import DTYPE
from fuzzops.core import dtypes

_NEW = f"{DTYPE}, placements=layout({placement_of_new('shape', 'broadcast')})"
_LOCAL = f"{DTYPE}, device={KIND}"

_WITHOUT_A_RULE = """_adaptive_avg_pool3d_backward adaptive_max_pool2d_backward adaptive_max_pool3d_backward
    affine_grid_generator as_strided_ avg_pool2d_backward avg_pool3d_backward bernoulli bernoulli_
    binary_cross_entropy_with_logits _cdist_backward _cdist_forward col2im complex _conj_physical cumprod_
    cumsum_ embedding_renorm_ fill_ floor_divide_ hardshrink_backward hardsigmoid_backward
    hardswish_backward hardtanh_backward im2col isin log_sigmoid_backward masked_scatter masked_scatter_
    masked_scatter_backward max_pool3d_with_indices_backward native_group_norm_backward normal poisson
    _prelu_kernel_backward put (reflection|replication)_pad[13]d(_backward)? rrelu_with_noise_
    _scaled_dot_product_flash_attention_for_cpu _scaled_dot_product_flash_attention_for_cpu_backward
    scatter_reduce scatter_reduce_ searchsorted softshrink_backward transpose_ tril_ _trilinear triu_ unfold
    unfold_backward unsqueeze_
    _embedding_bag(_forward_only|_backward|_per_sample_weights_backward)? mkldnn_rnn_layer(_backward)?
    multi_margin_loss(_backward)? multilabel_margin_loss_(forward|backward) _fused_(sgd|adagrad)_"""
"""Patterns for the ATen operators that DTensor has no rule for. The loss of any other's is a finding."""
_NO_RULE = "does not have a sharding strategy registered"
_NEEDS_DATA = r"^RuntimeError: aten\.[\w.]+\s+Sharding propagation"
_RULES = "the docstring of register_sharding: an operator may have no default strategy"
_VIEWS = "torch.Tensor.view: a view shares its data, so none of it can move to another rank"
_WRITES = "DTensor.redistribute: another placement is another tensor, and a write keeps the one that it has"
_DISPATCH = "raised in torch/distributed/tensor/_dispatch.py"

_BASE = sharded_mode("torch_sharded", "torch.cuda.device_count()")

_SHARDED = replace(
    _BASE,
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
        *_BASE.exemptions,
        Refusal(
            rf"Operator aten\.({'|'.join(_WITHOUT_A_RULE.split())})\.\w+ {_NO_RULE}",
            "the op has no sharding rule",
            source=_RULES,
        ),
        Refusal(
            r"^NotImplementedError: too many placements to try",
            "the op has no sharding rule, and the search for one would take minutes",
            source="_bound_the_search in fuzzops/runners/torch_sharded.py",
        ),
        Refusal(
            _NEEDS_DATA,
            "the result's shape depends on the data",
            f"{SHAPED_BY_VALUES} allclose ctc_loss",
            is_shaped_by_values,
            source=_DISPATCH,
        ),
        Refusal(
            r"Please redistribute.*propagation failed for aten\.(view|_unsafe_view|squeeze_?)\.",
            "a view cannot change a placement",
            source=_VIEWS,
        ),
        Refusal(
            r"in-place operations that require placement changes",
            "a write cannot change a placement",
            when=writes,
            source=_WRITES,
        ),
        Refusal(
            r"in-place operations that require placement changes",
            "torch has the op only in place, and a write cannot change a placement",
            "fill_diagonal uniform log_normal exponential cauchy geometric",
            source=_WRITES,
        ),
        Refusal(
            r"Attempted to unbind along the sharded dimension",
            "the axis to unbind is split",
            "unbind",
            source=_VIEWS,
        ),
        Refusal(
            r"nll_loss cannot be evenly sharded",
            "a mean needs shards of one size",
            "nll_loss cross_entropy",
            lambda a: a.reduction == "mean",
            source="raised in torch/distributed/tensor/_ops/_math_ops.py",
        ),
        Refusal(
            r"redistribute from S\S* to P\S* not supported yet",
            "no such redistribution",
            when=writes,
            source="DTensor.redistribute lists what it can do, and Shard to Partial is not among that",
        ),
        Refusal(
            r"as_strided not supported",
            "DTensor has no such view",
            "fill_diagonal pad setitem",
            source=_DISPATCH,
        ),
        Refusal(
            r"does not support _StridedShard",
            "the op does not take a flattened split",
            "argmax argmin max min",
            source="raised in torch/distributed/tensor/_nonlinear_redux.py",
        ),
    ),
    kernel_exemptions=(
        Refusal(_NO_RULE, "an op of the kernel has no sharding rule", source=_RULES),
        Refusal(
            rf"{_NEEDS_DATA}|Please redistribute|without redistribution|require placement changes"
            "|evenly sharded|as_strided not supported|does not support _StridedShard"
            "|redistribute from .* not supported yet",
            "DTensor refuses an op of the kernel",
            source="raised in torch/distributed/tensor",
        ),
    ),
)

FAMILY = Family(modes={"sharded": _SHARDED})
