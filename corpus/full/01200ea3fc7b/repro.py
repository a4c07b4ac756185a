# full raises ValueError (scalar fill_value, with a tensor as the shape)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0,)')
print("actual, when found: ValueError: (InvalidArgument) Each value of attribute 'shape' is expected to be no less than 0. But received: shape[0] = -1; shape = [-1].", flush=True)
result = paddle.full(paddle.to_tensor((0,), 'int64'), 1, None)
print('actual:', result.numpy())
