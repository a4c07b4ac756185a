# pixel_shuffle raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: RuntimeError: Error: Only Accept 4D Tensor', flush=True)
x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
result = flow.nn.PixelShuffle(1)(x)
print('actual:', result.detach().numpy())
