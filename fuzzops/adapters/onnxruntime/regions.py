"""ONNX Runtime: pooling over boxes, and deformable convolution."""

from typing import Any

from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import Family

# The image of each box: the number of images whose boxes end before it.
_OWNERS = """op.ReduceSum(cast_to(op.LessOrEqual(op.CumSum(cast_to(boxes_num, 'int64'), 0),
    op.Unsqueeze(op.Range(0, op.Squeeze(op.Shape(boxes, end=1)), 1), [1])), 'int64'), [1], keepdims=0)"""
_WITH_OWNERS = f"op.Concat(op.Unsqueeze(cast_to({_OWNERS}, boxes.dtype), [1]), boxes, axis=1)"
_SCALE = "spatial_scale=float(spatial_scale)"


def _miscounts(a: Any) -> bool:
    counts = a.boxes_num.values
    return bool(counts.min(initial=0) < 0 or (counts.sum(),) != a.boxes.shape[:1])


FAMILY = Family(
    spellings={
        "roi_align": f"""op.RoiAlign(x, boxes, {_OWNERS}, {_SCALE}, sampling_ratio=max(sampling_ratio, 0),
        output_height=output_size[0], output_width=output_size[1],
        coordinate_transformation_mode='half_pixel' if aligned else 'output_half_pixel')""",
        "roi_pool": f"op.MaxRoiPool(x, {_WITH_OWNERS}, pooled_shape=output_size, {_SCALE})",
        "deform_conv2d": """op.DeformConv(x, weight, offset, bias, mask, strides=stride, pads=padding * 2,
        dilations=dilation, offset_group=deformable_groups, group=groups)""",
    },
    exemptions=(
        Leniency(
            "invalid",
            "roi_align roi_pool",
            "it is given each box's image, and not the counts",
            _miscounts,
            source="ONNX RoiAlign: batch_indices, and MaxRoiPool: rois",
        ),
    ),
)
