"""An adapter in a package of its own: `pip install ./examples/adapter && fuzzops run --target scipy`.

It is data, and imports no framework. Its strings are expressions that a worker evaluates and a
reproducer prints.
"""

import fuzzops

ADAPTER = fuzzops.Adapter(
    name="scipy",
    module="scipy",
    remedy="pip install scipy",
    imports="from scipy import special",
    dtypes=("float32", "float64"),
    upload="array",
    view="np.lib.stride_tricks.as_strided(storage[offset:], shape, [step * itemsize for step in strides])",
    dtype_name="tensor.dtype.name",
    download="np.asarray(tensor)",
    spellings={
        "erf": "special.erf(x)",
        "sigmoid": "special.expit(x)",
        "logsigmoid": "special.log_expit(x)",
        "softmax": "special.softmax(x, dim)",
    },
    variants={"erf": [fuzzops.Variant("out=", "special.erf(x, out=out)")]},
    gaps=[fuzzops.Gap("softmax", lambda call: call.dtype, "there is no dtype argument")],
    refusals=[fuzzops.Refusal("zero-size array", "an empty axis has no largest element", "softmax")],
)
