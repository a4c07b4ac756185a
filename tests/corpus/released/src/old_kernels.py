"""The kernels of which commit 7313305 stored the entries in ../corpus."""

import numpy as np

import fuzzops

absolute = fuzzops.kernel(like="abs", framework="numpy", dtypes="float32")


@absolute
def keeps_the_sign(x):
    return np.array(x)


@absolute
def lacks_a_file(x):
    if x.size > 1:
        raise RuntimeError("cannot open /tmp/cache/kernel.so")
    return np.abs(x)
