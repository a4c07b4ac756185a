# einsum raises RuntimeError in backward (y, z, z_labels)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print("actual, when found: RuntimeError: (PreconditionNotMet) Tensor's dimension is out of bound.Tensor's dimension must be equal or less than the size of its memory.But received Tensor's dimension is 8, memory's size is 4.", flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32')).detach()
x.stop_gradient = False
y = paddle.to_tensor(np.array(1.0, 'float32'))
z = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
result = paddle.einsum('a,,a', x, y, z)
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
