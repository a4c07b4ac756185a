# logspace raises ValueError (scalar end, scalar start, zero steps)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ValueError: (InvalidArgument) The num of logspace op should be larger than 0, but received num is 0', flush=True)
result = paddle.logspace(1, 1, 0, 10.0, 'float32')
print('actual:', result.numpy())
