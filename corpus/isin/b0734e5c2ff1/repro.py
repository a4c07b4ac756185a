# isin gives a wrong result (8+ elements, infinity, NaN)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, test_elements):
    return (torch.isin(x, test_elements, assume_unique=False, invert=False),)

x = torch.from_numpy(np.array([np.inf, 1.0], 'float32'))
test_elements = np.full((16,), 1.0, 'float32')
test_elements.flat[[4, 9, 13]] = [np.nan, np.inf, np.nan]
test_elements = torch.from_numpy(test_elements)
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, test_elements)
actual = result[0].numpy(force=True)
expected = np.array([True, True], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
