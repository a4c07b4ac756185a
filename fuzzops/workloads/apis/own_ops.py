"""Paddle's functions for labels, channels and boxes, whose ops bear Paddle's names."""

from dataclasses import replace
from functools import partial
from typing import Any

from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.apis.api import FLUID, KERNELS, F, aliases, api, channels_first, each_axis, like
from fuzzops.workloads.plan import Plan, plan


def _temporal_shift(
    x: Any, seg_num: Any, shift_ratio: Any = 0.25, name: Any = None, data_format: Any = "NCHW"
) -> Plan:
    image, probe = channels_first(x, data_format, "as NHWC")
    return plan("temporal_shift", probe, x=image, seg_num=seg_num, shift_ratio=shift_ratio)


def _affine_channel(x: Any, scale: Any, bias: Any, data_format: Any = "NCHW") -> Plan:
    return plan("affine_channel", x=channels_first(x, data_format)[0], scale=scale, bias=bias)


def _accuracy(input: Any, label: Any, k: Any = 1) -> Plan:
    return plan("accuracy", x=input, target=label.reshaped(label.size, 1) if label.ndim == 1 else label, k=k)


def _regions(op: str, x: Any, boxes: Any, boxes_num: Any, output_size: Any, spatial_scale: Any = 1.0) -> Plan:
    boxes_num = Blank(x.shape[:1], "int32") if boxes_num is None else boxes_num
    bins = each_axis(output_size, 2)
    return plan(op, x=x, boxes=boxes, boxes_num=boxes_num, output_size=bins, spatial_scale=spatial_scale)


def _roi_align(
    x: Any,
    boxes: Any,
    boxes_num: Any,
    output_size: Any,
    spatial_scale: Any = 1.0,
    sampling_ratio: Any = -1,
    aligned: Any = True,
) -> Plan:
    pooling = _regions("roi_align", x, boxes, boxes_num, output_size, spatial_scale)
    return plan("roi_align", **{**pooling.args, "sampling_ratio": sampling_ratio, "aligned": aligned})


def _older_roi_align(
    input: Any,
    rois: Any,
    pooled_height: Any,
    pooled_width: Any,
    spatial_scale: Any = 1.0,
    sampling_ratio: Any = -1,
    rois_num: Any = None,
    *,
    aligned: Any = False,
) -> Plan:
    bins = pooled_height, pooled_width
    return _roi_align(input, rois, rois_num, bins, spatial_scale, sampling_ratio, aligned)


def _deform_conv2d(
    x: Any,
    offset: Any,
    weight: Any,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    deformable_groups: Any = 1,
    groups: Any = 1,
    mask: Any = None,
) -> Plan:
    steps = {
        "stride": each_axis(stride, 2),
        "padding": each_axis(padding, 2),
        "dilation": each_axis(dilation, 2),
    }
    tensors = {"x": x, "offset": offset, "weight": weight, "bias": bias, "mask": mask}
    return plan(
        "deform_conv2d", deformable_groups=deformable_groups or 1, groups=groups or 1, **tensors, **steps
    )


def _prior_box(max_sizes: Any, **given: Any) -> Plan:
    """A first size that is not positive stands for none."""
    largest = each_axis(max_sizes or 0, 1)
    return _PRIOR_BOX.build(max_sizes=largest if largest[0] > 0 else (), **given)


_PRIOR_BOX = like(
    "prior_box",
    """input:x image min_sizes max_sizes=None aspect_ratios=[1.0] variance=[0.1,0.1,0.2,0.2]
    flip=False clip=False steps=[0.0,0.0] offset=0.5 min_max_aspect_ratios_order:squares_first=False""",
)
APIS = {
    "vision.ops.deform_conv2d": api(_deform_conv2d),
    "vision.ops.prior_box": replace(_PRIOR_BOX, build=_prior_box),
    "vision.ops.box_coder": like(
        "box_coder",
        """prior_box:x prior_box_var:variance target_box:target code_type='encode_center_size'
        box_normalized:normalized=True axis=0""",
    ),
    "vision.ops.yolo_box": like(
        "yolo_box",
        """x img_size anchors class_num conf_thresh downsample_ratio clip_bbox:clip=True
        * scale_x_y=1.0 iou_aware:=False iou_aware_factor:=0.5""",
    ),
    **{f"vision.ops.{op}": api(partial(_regions, op)) for op in ("roi_pool", "psroi_pool")},
    "vision.ops.roi_align": api(_roi_align),
    "shard_index": like("shard_index", "input:x index_num nshards shard_id ignore_value=-1"),
    "multiplex": like("multiplex", "inputs index"),
    "stanh": like("stanh", "x scale_a=0.67 scale_b=1.7159"),
    "metric.accuracy": api(_accuracy),
    "nn.clip.clip_by_norm": like("clip_by_norm", "x max_norm"),
    f"{F}label_smooth": like("label_smooth", "label:x prior_dist:prior=None epsilon=0.1"),
    f"{F}sequence_mask": like("sequence_mask", "x maxlen=None dtype='int64'"),
    f"{F}gather_tree": like("gather_tree", "ids:x parents"),
    f"{F}temporal_shift": api(_temporal_shift),
    f"{F}maxout": like("maxout", "x groups axis:dim=1"),
    f"{F}log_loss": like("log_loss", "input:x label:target epsilon=1e-4"),
    f"{F}sigmoid_focal_loss": like(
        "sigmoid_focal_loss", "logit:x label:target normalizer=None alpha=0.25 gamma=2.0 reduction='sum'"
    ),
    f"{F}dice_loss": like("dice_loss", "input:x label:target epsilon=1e-5"),
    f"{F}npair_loss": like("npair_loss", "anchor:x positive labels l2_reg=0.002"),
    f"{KERNELS}squared_l2_norm": like("squared_l2_norm", "x"),
    f"{KERNELS}affine_channel": api(_affine_channel),
    f"{FLUID}roi_align": api(_older_roi_align),
}
ALIASES = aliases("accuracy", "static.", "metric.")
