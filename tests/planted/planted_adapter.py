"""An adapter from another package, as a third party would write it."""

import os
from dataclasses import replace

from fuzzops.adapters import numpy
from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Leniency

# With these its batches cross to a device in few copies, and its tensors can lie amid canaries.
BATCHED_TRANSFER = {
    "joined": "np.concatenate([np.ravel(tensor) for tensor in tensors])",
    "piece": "flat[start:stop].reshape(shape).copy()",
    "inner": "flat[start:stop].reshape(shape)",
}

ADAPTER = replace(
    numpy.ADAPTER,
    name="planted",
    module="planted_library",
    imports="import planted_library",
    upload="planted_library.upload(array)",
    download="planted_library.download(tensor)",
    gpus="planted_library.GPUS",
    setup=["None if device == 'cpu' else planted_library.use(device)"],
    memory_variables={"PLANTED_SHARE": "{share}"},
    spellings={
        "abs": "planted_library.absolute(x)",
        "neg": "planted_library.negative(x)",
        "softmax": "planted_library.softmax(x, dim)",
    },
    variants={
        "abs": [
            Variant("in-place", "planted_library.absolute_into(x, x)"),
            Variant("out=", "planted_library.absolute_into(x, out)"),
        ]
    },
    no_kernel="no kernel for",
    exemptions=(),
    leniencies=[Leniency("invalid", "softmax", "axes wrap", lambda _: "PLANTED_LENIENCY" in os.environ)],
    gaps=[Gap("softmax", lambda a: a.dtype or not a.x.ndim, "not implemented")],
    **(BATCHED_TRANSFER if "PLANTED_BATCHED_TRANSFER" in os.environ else {}),
)
