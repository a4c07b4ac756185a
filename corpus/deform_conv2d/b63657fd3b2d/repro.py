# deform_conv2d dies of an invalid memory access in backward (256+ elements, deformable_groups, mask, stride)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.full((1, 2, 7, 5), 1.0, 'float32')).detach()
x.stop_gradient = False
offset = paddle.to_tensor(np.full((1, 36, 5, 2), 1.0, 'float32'))
weight = paddle.to_tensor(np.full((2, 2, 3, 3), 1.0, 'float32'))
mask = paddle.to_tensor(np.full((1, 18, 5, 2), 1.0, 'float32'))
result = paddle.vision.ops.deform_conv2d(x, offset, weight, None, (1, 2), (0, 0), (1, 1), 2, 1, mask)
upstream = paddle.to_tensor(np.full((1, 2, 5, 2), 1.0, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
