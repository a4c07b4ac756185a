"""An adapter from another package, as a third party would write it."""

from dataclasses import replace

from fuzzops.adapters import numpy
from fuzzops.adapters.adapter import Gap

ADAPTER = replace(
    numpy.ADAPTER,
    name="planted",
    module="planted_library",
    imports="import planted_library",
    upload="planted_library.upload(array)",
    spellings={"abs": "planted_library.absolute(x)", "softmax": "planted_library.softmax(x, dim)"},
    gaps=[Gap("softmax", lambda a: a.dtype or not a.x.ndim, "not implemented")],
)
