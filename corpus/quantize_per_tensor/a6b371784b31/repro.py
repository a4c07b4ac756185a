# quantize_per_tensor gives a wrong result under vmap (dtype, dtype: integers, huge values, negative values, zero_point)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.quantize_per_tensor(x, 3.0, 1, torch.qint32).int_repr()
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (0,))(x)

x = torch.from_numpy(np.array([[-1e+20], [-5e+19]], 'float32'))
result = transformed(x)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[0]]
expected = np.array([-2147483648], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
