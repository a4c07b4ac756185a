# asinh gives a wrong gradient for x (8+ elements, huge values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([3.3936942e+38, 3.3936942e+38, 3.3936942e+38, 3.3936942e+38, 3.3936942e+38, 3.3936942e+38, 3.3936942e+38, 3.3936942e+38], 'float32')).detach()
x.stop_gradient = False
result = paddle.asinh(x)
upstream = paddle.to_tensor(np.array([2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((8,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([5.89328298606845e-39, 5.89328298606845e-39, 5.89328298606845e-39, 5.89328298606845e-39, 5.89328298606845e-39, 5.89328298606845e-39, 5.89328298606845e-39, 5.89328298606845e-39])
bound = np.array([1.71e+38, 1.71e+38, 1.71e+38, 1.71e+38, 1.71e+38, 1.71e+38, 1.71e+38, 1.71e+38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
