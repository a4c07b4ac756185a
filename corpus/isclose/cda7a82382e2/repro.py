# isclose raises RuntimeError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [True]')
print('actual, when found: RuntimeError: (PreconditionNotMet) Input(Input) and Input(Other) must have the same dimension size.', flush=True)
x = paddle.to_tensor(np.array(1.0, 'float32'))
other = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle.isclose(x, other, 1e-05, 1e-08, False)
print('actual:', result.numpy())
