"""OneFlow: the shaping family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "reshape": "flow.reshape(x, shape)",
        "flatten": "flow.flatten(x, start_dim, end_dim)",
        "squeeze": "flow.squeeze(x) if dim is None else flow.squeeze(x, dim)",
        "unsqueeze": "flow.unsqueeze(x, dim)",
        "transpose": "flow.transpose(x, dim0, dim1)",
        "permute": "flow.permute(x, dims)",
        "movedim": "flow.movedim(x, source, destination)",
    },
    variants={
        "reshape": [Variant("as Tensor.view", "x.view(shape)", lambda a: a.x.strides is None)],
        "transpose": [Variant("as flow.swapaxes", "flow.swapaxes(x, dim0, dim1)")],
    },
    exemptions=(
        Gap(
            "flatten",
            lambda a: not a.x.ndim,
            "a 0-d tensor has no range of axes to flatten",
            source="flow.flatten",
        ),
    ),
)
