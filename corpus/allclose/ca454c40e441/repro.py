# allclose raises RuntimeError (broadcasting)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: True')
print('actual, when found: RuntimeError: (PreconditionNotMet) The value at dim 0 of Input(Input) is not equal to the Input(Other): 2 != 1.', flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
other = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.allclose(x, other, 1e-05, 1e-08, False)
print('actual:', result.numpy())
