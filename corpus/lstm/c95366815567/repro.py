# lstm accepts an invalid shape (2+ params)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
hx = torch.from_numpy(np.array([[[1.0]]], 'float32'))
cx = torch.from_numpy(np.array([[[1.0]]], 'float32'))
params_0 = torch.from_numpy(np.array([[1.0]], 'float32'))
params_1 = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: the weight does not suit the features of x')
try:
    result = torch.lstm(x, [hx, cx], [params_0, params_1], False, 1, 0.0, True, False, False)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
