# abs gives a wrong result (negative values)
# Found by fuzzops on old_kernels.py::keeps_the_sign with numpy 2.4.6. Exits with 0 once the bug is gone.
import os
import pathlib
import sys

here = pathlib.Path(__file__).resolve().parent
sys.path[:0] = [os.path.normpath(here / "../../../src")]
import numpy as np
from old_kernels import keeps_the_sign

x = np.array([-1.0], "float32")
result = keeps_the_sign(x)
actual = np.asarray(result)
expected = np.array([1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode="unique")
print("expected:", expected)
print("actual:  ", actual)
raise SystemExit(0 if right.all() else 1)
