# adam dies of an invalid memory access (a strided view, as merged_adam_)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [0.6837722]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0], 'float32'))
exp_avg = paddle.as_strided(paddle.to_tensor(np.array([1.0], 'float32')), (1,), (2,), 0)
exp_avg_sq = paddle.to_tensor(np.array([1.0], 'float32'))
result = (paddle._C_ops.merged_adam_([x], [grad], [hyperparameter(1.0, x)], [exp_avg], [exp_avg_sq], None, [hyperparameter(0.9, x)], [hyperparameter(0.999, x)], None, 0.9, 0.999, 1e-08, False, False, False), x, exp_avg, exp_avg_sq, None)[1:][:3]
print('actual:', result[0].numpy())
