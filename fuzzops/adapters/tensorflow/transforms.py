"""TensorFlow: forward accumulators and nested tapes, and the inference of shapes."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata, Transforms

_INFERRED = """inferred_metadata(tf.function(program, autograph=False).get_concrete_function(*[
    tf.TensorSpec([None if axis in axes else n for axis, n in enumerate(x.shape)], x.dtype)
    for x, axes in zip(inputs, dynamic)]))"""

FAMILY = Family(
    runners=("fuzzops.runners.tensorflow_transforms",),
    transforms=Transforms(
        jvp="accumulated_jvp(function, inputs, tangents, 'zero')",
        vjp="taped_vjp(function, inputs, upstreams, 'zero')",
        # A kernel's backward may be opaque to the tape, and None then raises.
        of_kernels=Transforms(
            jvp="accumulated_jvp(function, inputs, tangents, 'none')",
            vjp="taped_vjp(function, inputs, upstreams, 'none')",
        ),
    ),
    metadata=Metadata(descriptions=(Description("metadata by inference", _INFERRED, ("function",)),)),
)
