# setitem gives a wrong result (huge values, integers, scalar value)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1], 'int32'))
result = ((copy := x.clone()).__setitem__(np.s_[()], 16777217), copy)[1]
actual = result.numpy()
expected = np.array([16777217], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
