"""OneFlow: deformable convolution."""

from typing import Any

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family


def _has_other_groups(a: Any) -> bool:
    """Than the shapes imply."""
    if (a.x.ndim, a.offset.ndim, a.weight.ndim) != (4, 4, 4):
        return False
    _, channels, rows, columns = a.weight.shape
    stated = channels * a.groups, 2 * rows * columns * a.deformable_groups
    return stated != (a.x.shape[1], a.offset.shape[1])


FAMILY = Family(
    spellings={"deform_conv2d": "F.deform_conv2d(x, offset, weight, bias, stride, padding, dilation, mask)"},
    exemptions=(
        Gap(
            "deform_conv2d",
            _has_other_groups,
            "the groups follow from the shapes",
            source="F.deform_conv2d: offset and weight",
        ),
    ),
)
