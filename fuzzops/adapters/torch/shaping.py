"""PyTorch: the shaping family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "reshape": "torch.reshape(x, shape)",
        "flatten": "torch.flatten(x, start_dim, end_dim)",
        "unflatten": "torch.unflatten(x, dim, sizes)",
        "squeeze": "torch.squeeze(x) if dim is None else torch.squeeze(x, dim)",
        "unsqueeze": "torch.unsqueeze(x, dim)",
        "transpose": "torch.transpose(x, dim0, dim1)",
        "permute": "torch.permute(x, dims)",
        "movedim": "torch.movedim(x, source, destination)",
    },
    variants={
        "reshape": [Variant("as Tensor.view", "x.view(shape)", lambda a: a.x.strides is None)],
        "squeeze": [Variant("as Tensor.squeeze_", "x.squeeze_() if dim is None else x.squeeze_(dim)")],
        "unsqueeze": [Variant("as Tensor.unsqueeze_", "x.unsqueeze_(dim)")],
        "transpose": [Variant("as Tensor.transpose_", "x.transpose_(dim0, dim1)")],
        "permute": [Variant("as torch.permute_copy", "torch.permute_copy(x, dims)")],
    },
)
