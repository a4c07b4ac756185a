"""NumPy in the case's own dtype: a target that is always there, with no gradients."""

from fuzzops.adapters.adapter import AS_UPLOAD, Adapter
from fuzzops.adapters.family import with_families
from fuzzops.adapters.shared_exemptions import OVERLAP_UNCHECKED
from fuzzops.core import dtypes

_CORE = Adapter(
    name="numpy",
    module="numpy",
    remedy="pip install numpy",
    imports="",
    dtypes=tuple(name for name in dtypes.ALL if name not in dtypes.EMULATED),
    spellings={},
    upload="array",
    wrap=AS_UPLOAD,
    view="np.lib.stride_tricks.as_strided(storage[offset:], shape, [step * itemsize for step in strides])",
    dtype_name="tensor.dtype.name",
    download="np.asarray(tensor)",
    refill="np.copyto(tensor, source)",
    tiled="np.tile({tensor}, {repeats})",
    exemptions=(OVERLAP_UNCHECKED,),
    fallback=True,
)

ADAPTER = with_families(_CORE, __name__)
