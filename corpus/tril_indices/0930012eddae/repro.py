# tril_indices raises RuntimeError (huge offset)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import paddle

paddle.set_device('cpu')
print('expected: [[0], [0]]')
print('actual, when found: RuntimeError: (PreconditionNotMet) The meta data must be valid when call the mutable data function.', flush=True)
result = paddle.tril_indices(1, 1, 2147483647, 'int64')
print('actual:', result.numpy())
