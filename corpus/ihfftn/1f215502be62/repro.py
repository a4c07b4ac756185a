# ihfftn gives a wrong result with out=
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0], 'float32'))
out = torch.from_numpy(np.array([7 + 0j], 'complex64'))
torch.fft.ihfftn(x, None, None, 'backward', out=out)
actual = out.numpy(force=True)
expected = np.array([(1+0j)])
bound = np.array([3.8e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
