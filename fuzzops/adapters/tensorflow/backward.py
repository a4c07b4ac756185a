"""TensorFlow: the raw ops that its gradients call."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_FEATURES = "gradients=grad_output, features=x"
_IMAGE = "grads=tf.transpose(grad_output, [0, 2, 3, 1])"


def _nchw(call: str) -> str:
    return f"tf.transpose(tf.raw_ops.{call}, [0, 3, 1, 2])"


FAMILY = Family(
    spellings={
        "threshold_backward": f"tf.raw_ops.ReluGrad({_FEATURES})",
        "hardtanh_backward": f"tf.raw_ops.Relu6Grad({_FEATURES})",
        "leaky_relu_backward": f"tf.raw_ops.LeakyReluGrad({_FEATURES}, alpha=negative_slope)",
        "softplus_backward": f"tf.raw_ops.SoftplusGrad({_FEATURES})",
        "elu_backward": "tf.raw_ops.EluGrad(gradients=grad_output, outputs=self_or_result)",
        "tanh_backward": "tf.raw_ops.TanhGrad(y=output, dy=grad_output)",
        "sigmoid_backward": "tf.raw_ops.SigmoidGrad(y=output, dy=grad_output)",
        "reflection_pad2d_backward": """tf.raw_ops.MirrorPadGrad(input=grad_output,
        paddings=[*[(0, 0)] * (x.ndim - 2), padding[2:], padding[:2]], mode='REFLECT')""",
        "upsample_nearest2d_backward": _nchw(f"ResizeNearestNeighborGrad({_IMAGE}, size=input_size[2:])"),
        "upsample_bilinear2d_backward": _nchw(
            f"""ResizeBilinearGrad({_IMAGE}, original_image=tf.zeros([input_size[i] for i in (0, 2, 3, 1)]),
            align_corners=align_corners, half_pixel_centers=not align_corners)"""
        ),
    },
    exemptions=(
        Gap("threshold_backward", lambda a: a.threshold, "the threshold is 0", source="tf.raw_ops.ReluGrad"),
        Gap(
            "hardtanh_backward",
            lambda a: (a.min_val, a.max_val) != (0, 6),
            "the bounds are 0 and 6",
            source="tf.raw_ops.Relu6Grad",
        ),
        Gap(
            "softplus_backward",
            lambda a: a.beta != 1 or (a.x.values > a.threshold).any(),
            "there is no beta and no threshold",
            source="tf.raw_ops.SoftplusGrad",
        ),
        Gap(
            "elu_backward",
            lambda a: not a.is_result or {a.alpha, a.scale, a.input_scale} != {1},
            "it takes the result, and has no parameters",
            source="tf.raw_ops.EluGrad",
        ),
        Gap(
            "upsample_nearest2d_backward upsample_bilinear2d_backward",
            lambda a: a.scales_h or a.scales_w,
            "there are no scales",
            source="tf.raw_ops.ResizeNearestNeighborGrad and ResizeBilinearGrad",
        ),
        Gap(
            "upsample_bilinear2d_backward",
            dtypes="!float32",
            reason="the gradient is float32",
            source="tf.raw_ops.ResizeBilinearGrad: grads",
        ),
        Gap(
            "reflection_pad2d_backward upsample_nearest2d_backward upsample_bilinear2d_backward",
            breaks("shape", "count"),
            "it is not given all the sizes, so they cannot disagree",
            source="tf.raw_ops.MirrorPadGrad, ResizeNearestNeighborGrad and ResizeBilinearGrad",
        ),
    ),
)
