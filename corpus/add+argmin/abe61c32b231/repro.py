# add+argmin gives a wrong result (8+ elements, a transposed view, scalar add other)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x0):
    t0 = torch.add(x0, 1)
    t1 = torch.argmin(t0, None, False)
    return (t1,)

x0 = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((5, 2), (1, 5), 0)
compiled = torch.compile(program, fullgraph=True)
result = compiled(x0)
actual = result[0].numpy(force=True)
expected = np.array(8, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
