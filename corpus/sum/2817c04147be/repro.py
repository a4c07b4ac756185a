# sum gives a result of the wrong dtype (an empty tensor, dtype, integers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((0,), 'int32'))
result = paddle.sum(x, None, keepdim=False, dtype='float32')
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
