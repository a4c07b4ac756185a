# convolution_backward raises ValueError (8+ elements, output_mask, rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [24.0, 24.0, 24.0, 24.0, 24.0, 24.0]')
print('actual, when found: ValueError: (InvalidArgument) input_depth(2) and output_depth(1) are mismatching.', flush=True)
grad_output = paddle.to_tensor(np.full((1, 1, 6, 5, 4), 1.0, 'float32'))
x = paddle.to_tensor(np.array([[[[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]]]], 'float32'))
weight = paddle.to_tensor(np.full((1, 1, 3, 4, 2), 1.0, 'float32'))
result = [gradient for gradient, wanted in zip(paddle._C_ops.conv3d_transpose_grad(x, weight, grad_output, [1, 1, 1], [0, 0, 0], [1, 0, 0], [], 'EXPLICIT', 1, [2, 1, 1], 'NCDHW'), (True, True, False), strict=False) if wanted]
print('actual:', result[0].numpy())
