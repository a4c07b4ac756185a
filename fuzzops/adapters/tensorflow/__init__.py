"""TensorFlow."""

from fuzzops import dtypes
from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.family import with_families

_CORE = Adapter(
    name="tensorflow",
    module="tensorflow",
    remedy="pip install tensorflow",
    imports="",
    dtypes=dtypes.FLOATS,
    spellings={},
    upload="array",
    view="storage",
    dtype_name="tensor.dtype.name",
    download="np.asarray(tensor)",
)

ADAPTER = with_families(_CORE, __name__)
