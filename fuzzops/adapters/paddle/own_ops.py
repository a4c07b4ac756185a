"""PaddlePaddle: the ops of its own that torch has no function for."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_REGION = "x, boxes, boxes_num, output_size, spatial_scale"

FAMILY = Family(
    spellings={
        "label_smooth": "F.label_smooth(x, prior, epsilon)",
        "sequence_mask": "F.sequence_mask(x, maxlen, dtype)",
        "shard_index": "paddle.shard_index(x, index_num, nshards, shard_id, ignore_value)",
        "accuracy": "paddle.metric.accuracy(x, target, k)",
        "multiplex": "paddle.multiplex(list(inputs), index)",
        "gather_tree": "F.gather_tree(x, parents)",
        "temporal_shift": "F.temporal_shift(x, seg_num, shift_ratio)",
        "maxout": "F.maxout(x, groups, dim)",
        "affine_channel": "paddle._C_ops.affine_channel(x, scale, bias, 'NCHW')",
        "stanh": "paddle.stanh(x, scale_a, scale_b)",
        "clip_by_norm": "paddle.nn.clip.clip_by_norm(x, max_norm)",
        "squared_l2_norm": "paddle._C_ops.squared_l2_norm(x)",
        "log_loss": "F.log_loss(x, target, epsilon)",
        "sigmoid_focal_loss": "F.sigmoid_focal_loss(x, target, normalizer, alpha, gamma, reduction)",
        "dice_loss": "F.dice_loss(x, target, epsilon)",
        "npair_loss": "F.npair_loss(x, positive, labels, l2_reg)",
        "roi_align": f"paddle.vision.ops.roi_align({_REGION}, sampling_ratio, aligned)",
        "roi_pool": f"paddle.vision.ops.roi_pool({_REGION})",
        "psroi_pool": f"paddle.vision.ops.psroi_pool({_REGION})",
        "deform_conv2d": """paddle.vision.ops.deform_conv2d(
        x, offset, weight, bias, stride, padding, dilation, deformable_groups, groups, mask)""",
        "prior_box": """paddle.vision.ops.prior_box(
        x, image, min_sizes, max_sizes, aspect_ratios, variance, flip, clip, steps, offset, squares_first)""",
        "box_coder": "paddle.vision.ops.box_coder(x, variance, target, code_type, normalized, axis)",
        "yolo_box": """paddle.vision.ops.yolo_box(
        x, img_size, anchors, class_num, conf_thresh, downsample_ratio, clip, scale_x_y=scale_x_y)""",
        "send_u_recv": "paddle.geometric.send_u_recv(x, src_index, dst_index, reduce_op, out_size)",
        "send_ue_recv": """paddle.geometric.send_ue_recv(
        x, edges, src_index, dst_index, message_op, reduce_op, out_size)""",
        "send_uv": "paddle.geometric.send_uv(x, other, src_index, dst_index, message_op)",
        "gaussian": "paddle.tensor.random.gaussian(list(shape), mean, std, dtype=dtype)",
        "dropout_nd": """F.dropout(
        x, p, dims, training, mode='upscale_in_train' if upscale else 'downscale_in_infer')""",
    },
    variants={
        "temporal_shift": [
            Variant(
                "as NHWC",
                """F.temporal_shift(
        x.transpose([0, 2, 3, 1]), seg_num, shift_ratio, data_format='NHWC').transpose([0, 3, 1, 2])""",
            )
        ],
    },
    exemptions=(
        Gap(
            "accuracy dice_loss npair_loss",
            reason="it takes float32 and float64",
            dtypes="float16 bfloat16",
            source="paddle.metric.accuracy, F.dice_loss and F.npair_loss: the first parameter",
        ),
    ),
)
