# abs raises RuntimeError
# Found by fuzzops on old_kernels.py::lacks_a_file with numpy 2.4.6. Exits with 0 once the bug is gone.
import os
import pathlib
import sys

here = pathlib.Path(__file__).resolve().parent
sys.path[:0] = [os.path.normpath(here / "../../../src")]
import numpy as np
from old_kernels import lacks_a_file

print("expected: [1.0, 1.0]")
print("actual, when found: RuntimeError: cannot open /tmp/cache/kernel.so", flush=True)
x = np.array([1.0, 1.0], "float32")
result = lacks_a_file(x)
print("actual:", np.asarray(result))
