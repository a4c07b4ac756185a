# sum gives a wrong result (256+ elements, dtype, dtype: bfloat16, dtype: half precision)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = np.full((270,), 1.0, 'float32')
x.flat[[123, 124, 128, 129, 130, 131, 134]] = [10.0, 10.0, 12.0, 10.0, 10.0, 10.0, 10.0]
x = paddle.to_tensor(x)
result = paddle.sum(x, None, keepdim=False, dtype='bfloat16')
actual = np.array(result.numpy().astype('uint32') << 16, 'uint32').view('float32')
expected = np.array(335.0)
bound = np.array(5.5)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
