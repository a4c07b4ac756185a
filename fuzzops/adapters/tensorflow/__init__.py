"""TensorFlow."""

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.family import with_families
from fuzzops.adapters.shared_exemptions import GPU_LENIENCIES
from fuzzops.core import dtypes

_TF32_OFF = "None if device == 'cpu' else tf.config.experimental.enable_tensor_float_32_execution(False)"
_BEFORE_DTYPE = (
    r"Value for attr '\w+' of (?=\w+ is not in the list of allowed values)",
    r"has DataType (?=\w+ not in list of allowed values)",
    r"The input data type is not supported, DataType : ",
    r"Could not find device for node[^\]]*?\bT=DT_",
)
_WORDS = {
    **{name: name for name in dtypes.STORED},
    "half": "float16",
    "float": "float32",
    "double": "float64",
}

_CORE = Adapter(
    name="tensorflow",
    module="tensorflow",
    remedy="pip install tensorflow",
    imports="import tensorflow as tf",
    runners=("fuzzops.runners.tensorflow_devices", "fuzzops.runners.tensorflow_ops"),
    dtypes=dtypes.STORED,
    spellings={},
    upload=f"""tf.constant(array.astype(tf.bfloat16.as_numpy_dtype) if dtype == 'bfloat16'
        else array.astype(dtype) if dtype in {dtypes.FLOAT8} else array)""",
    # Every tensor is contiguous, so a view's values are copied out.
    view="""tf.constant(np.lib.stride_tricks.as_strided(
        storage.numpy()[offset:], shape, [step * itemsize for step in strides]).copy())""",
    dtype_name="tensor.dtype.name",
    download=f"np.asarray(tensor.numpy(), 'float32' if dtype in {dtypes.NOT_IN_NUMPY} else dtype)",
    named_dtype="tf.as_dtype(dtype)",
    gpus="len(tf.config.list_physical_devices('GPU'))",
    setup=("tf.config.set_visible_devices([], 'GPU') if device == 'cpu' else use_gpu(device)", _TF32_OFF),
    tf32_off=(_TF32_OFF,),
    variables={"TF_CPP_MIN_LOG_LEVEL": "2"},
    tiled="tf.tile({tensor}, tf.constant({repeats}, tf.int64))",
    exemptions=GPU_LENIENCIES,
    no_kernel="|".join(
        (
            rf"({'|'.join(_BEFORE_DTYPE)})(?P<dtype>\w+)",
            r"Could not find device for node(?![^\]]*\bT=DT_)",
            r"No OpKernel was registered",
            r"No registered '\w+' OpKernel(?! for XLA)",
            r"OpKernel was found, but attributes didn't match",
            r"Could not satisfy (explicit )?device specification",
        )
    ),
    dtype_words=_WORDS | {word.upper(): dtype for word, dtype in _WORDS.items()},
    no_device=r"TensorFlow has no device",
    # Its limits on protobuf, h5py and ml_dtypes often conflict with those of other frameworks.
    requirements=("tensorflow",),
    python="3.12",
)

ADAPTER = with_families(_CORE, __name__)
