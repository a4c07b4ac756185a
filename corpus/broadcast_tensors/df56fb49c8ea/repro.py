# broadcast_tensors raises ValueError in backward (2+ tensors, backward from a later result, broadcasting, rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Detected reshape size: 6 out of range. Minimum value should be larger than reduce size 5. While maximum supported is: 5 (at /paddle/paddle/phi/kernels/cpu/broadcast_tensors_grad_kernel.cc:187)', flush=True)
tensors_0 = paddle.to_tensor(np.array([1.0], 'float32')).detach()
tensors_0.stop_gradient = False
tensors_1 = paddle.to_tensor(np.array([[[[[[1.0]]]]]], 'float32'))
result = paddle.broadcast_tensors([tensors_0, tensors_1])
upstream = paddle.to_tensor(np.array([[[[[[1.0]]]]]], 'float32'))
upstream_1 = paddle.to_tensor(np.array([[[[[[1.0]]]]]], 'float32'))
def gradients_from(result, upstream):
    return paddle.grad([y.clone() if y.is_leaf or sum((y is z for z in result)) > 1 else y for y in result] if isinstance(result, list) else result, [tensors_0], upstream, allow_unused=True) if result else [None]
seeded_pairs = [pair for pair in [(result[0], upstream), (result[1], upstream_1)] if not pair[0].stop_gradient]
gradients = gradients_from([y for y, _ in seeded_pairs], [g for _, g in seeded_pairs])
print('actual:', [None if g is None else g.numpy() for g in gradients])
