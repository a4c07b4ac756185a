# baddbmm raises RuntimeError (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print("actual, when found: RuntimeError: (PreconditionNotMet) The Input variable 'x' has not been initialized. You may need to confirm if you put exe.run(startup_program) after optimizer.minimize function.", flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
left = paddle.to_tensor(np.zeros((1, 1, 0), 'float32'))
right = paddle.to_tensor(np.zeros((1, 0, 1), 'float32'))
result = paddle.baddbmm(x, left, right, beta=1, alpha=1)
print('actual:', result.numpy())
