"""A C kernel with a vector-tail bug: `fuzzops run --target examples/c_kernel/row_sum.py`. It needs `cc`."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import torch

import fuzzops

with tempfile.TemporaryDirectory() as folder:
    built = Path(folder, "row_sum.so")
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", "-o", built, Path(__file__).with_suffix(".c")], check=True
    )
    library = ctypes.CDLL(str(built))
library.row_sum.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t]


@fuzzops.kernel(like="sum", framework="torch", dtypes="float32", ranks=2, last_axis=True, contiguous=True)
def row_sum(x):
    sums = torch.empty(len(x))
    library.row_sum(x.data_ptr(), sums.data_ptr(), *x.shape)
    return sums
