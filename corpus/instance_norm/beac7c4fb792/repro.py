# instance_norm raises ValueError in backward (bias)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: gradients')
print("actual, when found: ValueError: (InvalidArgument) The X@GRAD in InstanceNormGradInferMeta can't be nullptr.", flush=True)
x = paddle.to_tensor(np.array([[[1.0, 1.0]]], 'float32'))
bias = paddle.to_tensor(np.array([1.0], 'float32')).detach().requires_grad_()
result = F.instance_norm(x, weight=None, bias=bias, eps=1e-05)
upstream = paddle.to_tensor(np.array([[[1.0, 1.0]]], 'float32'))
gradients = paddle.grad(result, [bias], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
